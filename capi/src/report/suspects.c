/* SPDX-License-Identifier: BSD-3-Clause */
/* What grew in the heap: which objects, what holds them, and their code. */
#include "format/tables.h"
#include "report/holders.h"
#include "report/topics.h"

#define MOST_ROWS 300
#define LEAST_SHARE 0.03

typedef struct suspect {
    size_t row;
    double bytes;
} suspect;

/* The rows of the newer table that grew most, in order. */
typedef struct suspects {
    const rtss_table *newer;
    suspect items[RTSSI_MOST_NAMES];
    double total, pinned;
} suspects;

static bool is_same_row(const rtss_table *a, size_t row_a, const rtss_table *b, size_t row_b)
{
    static const char *const keys[] = {"name", "space", "applies"};
    for (size_t i = 0; i < RTSSI_COUNT(keys); i++)
        if (strcmp(rtssi_text_in(a, keys[i], row_a), rtssi_text_in(b, keys[i], row_b)) != 0)
            return false;
    return true;
}

/* By how much a row surely grew. One that a cut table lacks was no larger than its last row. */
static double growth_of(const rtss_table *older, const rtss_table *newer, size_t row)
{
    size_t count = rtss_table_row_count(older);
    size_t same = 0;
    while (same < count && !is_same_row(older, same, newer, row))
        same++;
    double rise = rtssi_amount_in(newer, "bytes", row) -
                  rtssi_or(rtssi_amount_in(older, "bytes", same < count ? same : count - 1), 0);
    double error = (double)rtssi_number_in(newer, "error_bytes", row) +
                   (double)rtssi_number_in(older, "error_bytes", same);
    return rise > error ? rise : 0;
}

static suspects compare(const rtss_table *older, const rtss_table *newer)
{
    suspects found = {.newer = newer};
    for (size_t row = 0; row < RTSSI_MIN(rtss_table_row_count(newer), MOST_ROWS); row++) {
        suspect next = {row, growth_of(older, newer, row)};
        found.total += next.bytes;
        found.pinned += strcmp(rtssi_text_in(newer, "space", row), "pinned") == 0 ? next.bytes : 0;
        for (suspect *place = found.items; place < found.items + RTSSI_MOST_NAMES; place++) {
            suspect lesser = next.bytes > place->bytes ? *place : next;
            *place = next.bytes > place->bytes ? next : *place;
            next = lesser;
        }
    }
    return found;
}

/* The first and the last table of a kind in the time of a trend, if they show that growth. */
static suspects find_suspects(const rtssi_recording *r, rtssi_table_kind kind, rtssi_trend trend)
{
    const rtssi_timed_table *first = NULL;
    const rtssi_timed_table *last = NULL;
    RTSSI_EACH_TABLE (each, r, kind) {
        if (kind == RTSSI_CENSUS && !(each->seconds >= trend.first.seconds - 0.5 &&
                                      each->seconds <= trend.last.seconds + 0.5))
            continue;
        first = first ? first : each;
        last = each;
    }
    if (first == last)
        return (suspects){0};
    suspects found = compare(first->table, last->table);
    /* Where a batch or garbage came or went between the two, they would name that. */
    double expected = trend.rate * (last->seconds - first->seconds);
    return found.total < 2 * expected && found.total > expected / 2 ? found : (suspects){0};
}

/* A constructor without its package. */
static const char *short_name(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon && colon > name && strchr(colon, '.') ? colon + 1 : name;
}

static void add_name(rtssi_names *names, const char *name)
{
    rtssi_names_add(names, name, strlen(name));
}

static void add_own_code(rtssi_finding *finding, const char *code)
{
    if (!rtssi_is_library(finding->model, code))
        rtssi_add_code_of_frames(finding, code, 1);
}

static void add_grown(rtssi_finding *finding, const suspects *found, bool counts_garbage)
{
    char buffer[600] = "";
    rtssi_text line = RTSSI_TEXT(buffer);
    const rtss_table *table = found->newer;
    for (const suspect *each = found->items;
         each < found->items + RTSSI_MOST_NAMES && each->bytes > LEAST_SHARE * found->total;
         each++) {
        const char *name = rtssi_text_in(table, "name", each->row);
        const char *description = rtssi_text_in(table, "description", each->row);
        const char *space = rtssi_text_in(table, "space", each->row);
        add_name(&finding->suspects, name);
        rtssi_text_add(&line, "%s%s%s%.100s +%s", line.length ? ", " : "", space, *space ? " " : "",
                       *description ? description : short_name(name), RTSSI_SIZE(each->bytes));
        const char *function = rtssi_text_in(table, "function", each->row);
        const char *module = rtssi_text_in(table, "module", each->row);
        /* The description has a module that is only a guess with its question mark. */
        const char *marked = *module && rtssi_number_in(table, "module_guessed", each->row)
                                 ? strstr(description, module)
                                 : module;
        add_own_code(finding, *function ? function : marked ? marked : "");
    }
    if (line.length)
        rtssi_add_line(finding, "Grew", "%s%s", buffer, counts_garbage ? ", counting garbage" : "");
}

/* Data that has no code of its own leads at least to the module that defines it. */
static void add_defining_modules(rtssi_finding *finding)
{
    for (size_t i = 0; finding->code.count == 0 && i < finding->suspects.count; i++) {
        const char *name = finding->suspects.items[i].text;
        const char *dot = strrchr(name, '.');
        if (dot && short_name(name) != name && !rtssi_is_library(finding->model, short_name(name)))
            rtssi_names_add(&finding->code, short_name(name), (size_t)(dot - short_name(name)));
    }
}

/* Where a row has only a library's code, that of its root may have the program's own. */
static const char *code_of_holder(const rtssi_model *model, const rtss_table *retainers, size_t row)
{
    const char *code = rtssi_text_in(retainers, "code", row);
    const char *path = rtssi_text_in(retainers, "path", row);
    const char *second_step = strstr(path, " > ");
    if (!second_step || !rtssi_is_library(model, code))
        return code;
    size_t root = rtssi_row_of_path(retainers, path, (size_t)(second_step - path));
    const char *own = rtssi_text_in(retainers, "code", root);
    return *own ? own : code;
}

double rtssi_add_suspects(const rtssi_report *report, rtssi_finding *finding, bool is_live)
{
    const rtssi_growth *growth = &report->growth;
    const rtssi_timed_table *retainers = rtssi_last_table(report->r, RTSSI_RETAINERS);
    const char *holder = is_live ? growth->holder : NULL;
    size_t row = holder ? rtssi_row_of_path(retainers->table, holder, strlen(holder)) : 0;
    if (holder)
        add_own_code(finding, rtssi_text_in(retainers->table, "made_by", row));

    suspects found = is_live ? find_suspects(report->r, RTSSI_MARK, growth->live) : (suspects){0};
    bool counts_garbage = !found.newer;
    if (counts_garbage)
        found = find_suspects(report->r, RTSSI_CENSUS, growth->old);
    if (counts_garbage && is_live && !(growth->old.rate < 2 * growth->live.rate))
        found = (suspects){0};
    add_grown(finding, &found, counts_garbage);

    if (holder) {
        const char *holds = rtssi_text_in(retainers->table, "holds", row);
        finding->retainer = holder;
        rtssi_add_line(finding, "Held by", "%s%s%s", holder, *holds ? " > " : "", holds);
        rtssi_add_code_of_frames(finding, code_of_holder(report->model, retainers->table, row), 1);
    }
    add_defining_modules(finding);
    rtssi_add_code_line(finding);
    return found.newer ? found.pinned / found.total : NAN;
}
