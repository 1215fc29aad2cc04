/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing GHC's ticky report. The headings are GHC's, since people and scripts look for them. */
#include <inttypes.h>

#include "core/characters.h"
#include "record/ticks.h"
#include "ticky/model.h"

#define STARS "\n**************************************************\n"
#define KINDS_WIDTH 60

typedef struct report {
    const rtss_ticky *ticky;
    FILE *out;
} report;

/* The sum of the counters that a list names, without their "_ctr". */
static uint64_t sum(const report *r, const char *names)
{
    uint64_t total = 0;
    while (*names) {
        char name[64];
        size_t length = strcspn(names, " ");
        (void)snprintf(name, sizeof name, "%.*s_ctr", (int)length, names);
        total += rtssi_ticky_value(r->ticky, name);
        names += length + (names[length] == ' ');
    }
    return total;
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole == 0 ? 0 : 100 * ((double)part / (double)whole);
}

static void write_share(const report *r, uint64_t part, uint64_t whole, const char *what)
{
    fprintf(r->out, "%11" PRIu64 " (%5.1f%%) %s\n", part, percent(part, whole), what);
}

static void write_enters(const report *r)
{
    uint64_t thunks =
        sum(r, "ENT_STATIC_THK_SINGLE ENT_STATIC_THK_MANY ENT_DYN_THK_SINGLE ENT_DYN_THK_MANY");
    uint64_t values = sum(r, "ENT_STATIC_CON ENT_DYN_CON");
    uint64_t functions = sum(r, "ENT_STATIC_FUN_DIRECT ENT_DYN_FUN_DIRECT");
    uint64_t indirections = sum(r, "ENT_STATIC_IND ENT_DYN_IND");
    uint64_t enters = thunks + values + functions + indirections + sum(r, "ENT_PERM_IND ENT_PAP");
    uint64_t direct = enters - RTSSI_MIN(enters, sum(r, "ENT_VIA_NODE"));
    fprintf(r->out,
            "\nENTERS: %" PRIu64 "  of which %" PRIu64 " (%.1f%%) direct to the entry code\n"
            "\t\t  [the rest indirected via Node's info ptr]\n",
            enters, direct, percent(direct, enters));
    write_share(r, thunks, enters, "thunks");
    write_share(r, values, enters, "data values");
    write_share(r, indirections, enters, "normal indirections");
    write_share(r, sum(r, "ENT_PERM_IND"), enters, "permanent indirections");
    fprintf(r->out, "\nFUNCTION ENTRIES: %" PRIu64 "\n", functions);
}

static void write_calls(const report *r)
{
    uint64_t known = sum(r, "KNOWN_CALL KNOWN_CALL_TOO_FEW_ARGS KNOWN_CALL_EXTRA_ARGS");
    uint64_t calls = known + sum(r, "UNKNOWN_CALL");
    fprintf(r->out,
            "\nTAIL CALLS: %" PRIu64 ", of which %" PRIu64 " (%.0f%%) were to known functions\n",
            calls, known, percent(known, calls));
    fprintf(r->out, "\nSLOW APPLICATIONS: %" PRIu64 " evaluated, %" PRIu64 " unevaluated\n",
            sum(r, "SLOW_CALL"), sum(r, "SLOW_CALL_UNEVALD"));
    fputs("\n         Too few args   Correct args   Too many args\n", r->out);
    fprintf(r->out, "   FUN  %11" PRIu64 "    %11" PRIu64 "     %11" PRIu64 "\n",
            sum(r, "SLOW_CALL_FUN_TOO_FEW"), sum(r, "SLOW_CALL_FUN_CORRECT"),
            sum(r, "SLOW_CALL_FUN_TOO_MANY"));
    fprintf(r->out, "   PAP  %11" PRIu64 "    %11" PRIu64 "     %11" PRIu64 "\n\n",
            sum(r, "SLOW_CALL_PAP_TOO_FEW"), sum(r, "SLOW_CALL_PAP_CORRECT"),
            sum(r, "SLOW_CALL_PAP_TOO_MANY"));
}

static void write_histogram(const report *r, const char *name)
{
    uint64_t total = sum(r, name);
    fprintf(r->out, "%s:%*" PRIu64 ": ", name, 27 - (int)strlen(name), total);
    for (int i = 0; i < RTSSI_HISTOGRAM_BINS; i++) {
        char bin[64];
        (void)snprintf(bin, sizeof bin, "%s_hst_%d", name, i);
        fprintf(r->out, "%5.1f%%", percent(rtssi_ticky_value(r->ticky, bin), total));
    }
    fputc('\n', r->out);
}

static void write_returns(const report *r)
{
    uint64_t returns = sum(r, "RET_NEW RET_OLD RET_UNBOXED_TUP");
    fprintf(r->out, "\nRETURNS: %" PRIu64 "\n", returns);
    write_share(r, sum(r, "RET_NEW"), returns, "from entering a new constructor");
    fputs("\t\t  [the rest from entering an existing constructor]\n\n", r->out);
    write_histogram(r, "RET_NEW");
    write_histogram(r, "RET_OLD");
    write_histogram(r, "RET_UNBOXED_TUP");
}

static void write_update_kind(const report *r, uint64_t in_place, uint64_t in_new, uint64_t updates,
                              const char *what)
{
    write_share(r, in_place + in_new, updates, what);
    fprintf(r->out, "\t\t  [%" PRIu64 " in place, %" PRIu64 " allocated new space]\n", in_place,
            in_new);
}

static void write_updates(const report *r)
{
    fprintf(r->out, "\nUPDATE FRAMES: %" PRIu64 " (%" PRIu64 " omitted from thunks)\n",
            sum(r, "UPDF_PUSHED"), sum(r, "UPDF_OMITTED"));
    fprintf(r->out, "CATCH FRAMES:  %" PRIu64, sum(r, "CATCHF_PUSHED"));
    if (sum(r, "UPDF_RCC_PUSHED") != 0)
        fprintf(r->out, " %10" PRIu64 " restore cost centre frames (%" PRIu64 " omitted)\n",
                sum(r, "UPDF_RCC_PUSHED"), sum(r, "UPDF_RCC_OMITTED"));

    uint64_t updates =
        sum(r, "UPD_SQUEEZED UPD_CON_IN_NEW UPD_CON_IN_PLACE UPD_PAP_IN_NEW UPD_PAP_IN_PLACE");
    fprintf(r->out, "\nUPDATES: %" PRIu64 "\n", updates);
    write_update_kind(r, sum(r, "UPD_CON_IN_PLACE"), sum(r, "UPD_CON_IN_NEW"), updates,
                      "data values");
    write_update_kind(r, sum(r, "UPD_PAP_IN_PLACE"), sum(r, "UPD_PAP_IN_NEW"), updates,
                      "partial applications");
    write_share(r, sum(r, "UPD_SQUEEZED"), updates, "updates by squeezing");

    uint64_t young = sum(r, "UPD_NEW_IND UPD_NEW_PERM_IND");
    uint64_t old = sum(r, "UPD_OLD_IND UPD_OLD_PERM_IND");
    if (young + old != 0)
        fprintf(r->out,
                "\nNEW GEN UPDATES: %9" PRIu64 " (%5.1f%%)\nOLD GEN UPDATES: %9" PRIu64
                " (%5.1f%%)\n",
                young, percent(young, young + old), old, percent(old, young + old));
}

static void write_predictions(const report *r)
{
    uint64_t tagged = rtssi_ticky_value(r->ticky, "TAG_TAGGED_pred");
    uint64_t untagged = rtssi_ticky_value(r->ticky, "TAG_UNTAGGED_pred");
    uint64_t missed = rtssi_ticky_value(r->ticky, "TAG_UNTAGGED_miss");
    if (tagged + untagged != 0)
        fprintf(r->out,
                "\nTOTAL TAG PREDICTIONS MADE: %9" PRIu64 "\nTAGGED PREDICTIONS HIT:     %9" PRIu64
                "\nUNTAGGED PREDICTIONS HIT:   %9" PRIu64 "\nUNTAGGED PREDICTIONS MISS:  %9" PRIu64
                "\n",
                tagged + untagged, tagged, untagged - RTSSI_MIN(untagged, missed), missed);
}

/* A name must not start a new line, or speak to a terminal. Nor may a blank split the kinds. */
static int write_text(const report *r, const char *text, char lowest)
{
    int length = 0;
    for (rtssi_character next; *text; text += next.length) {
        next = rtssi_first_character(text);
        bool is_kept = next.is_printable && next.code >= (uint32_t)lowest;
        length += (int)fwrite(is_kept ? text : "?", 1, is_kept ? next.length : 1, r->out);
    }
    return length;
}

/* These are the widths of today's GHC, but numbers never run together and kinds are never cut. */
static void write_table(const report *r)
{
    fprintf(r->out, "%11s%12s%12s  %-63s %s\n%s%s\n", "Entries", "Alloc", "Alloc'd",
            "Non-void Arguments", "STG Name", "----------------------------------------",
            "----------------------------------------");
    for (size_t i = 0; i < r->ticky->counter_count; i++) {
        const rtss_ticky_counter *c = &r->ticky->counters[i];
        fprintf(r->out, "%11" PRIu64 " %11" PRIu64 " %11" PRIu64 " %3" PRIu32 " ", c->entries,
                c->alloc, c->allocd, c->arity);
        int length = write_text(r, c->arg_kinds, '!');
        /* With arity 0, a single blank would make the kinds a part of the name. */
        fprintf(r->out, "%*s", RTSSI_MAX(KINDS_WIDTH + 1 - length, c->arity == 0 ? 2 : 1), "");
        write_text(r, c->name[strspn(c->name, " ")] ? c->name : "?", ' ');
        fputc('\n', r->out);
    }
}

/* GHC's last stays last, so that a reader can tell that the report is whole. */
static void write_globals(const report *r)
{
    fputs(STARS, r->out);
    for (size_t i = 0; i < r->ticky->global_count; i++) {
        const rtss_ticky_global *global = &r->ticky->globals[i];
        if (strcmp(global->name, RTSSI_LAST_GHC_GLOBAL) != 0)
            fprintf(r->out, "%11" PRIu64 " %s%s\n", global->value, global->name,
                    global->present ? "" : " requires +RTS -Z");
    }
    fprintf(r->out, "%11" PRIu64 " %s\n", rtssi_ticky_value(r->ticky, RTSSI_LAST_GHC_GLOBAL),
            RTSSI_LAST_GHC_GLOBAL);
}

rtss_status rtss_ticky_write_report(const rtss_ticky *ticky, int fd, rtss_error *error)
{
    if (!ticky)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "the counters are NULL: read some first");
    report r = {ticky, rtssi_ticky_open_output(fd)};
    if (r.out && ticky->global_count == 0) {
        write_table(&r);
    } else if (r.out) {
        fputs("\nSTACK USAGE:\n", r.out);
        write_enters(&r);
        write_calls(&r);
        write_returns(&r);
        write_updates(&r);
        write_predictions(&r);
        fputs("\nAll allocation numbers are in bytes.\n" STARS "\n", r.out);
        write_table(&r);
        write_globals(&r);
    }
    return rtssi_ticky_close_output(r.out, error);
}
