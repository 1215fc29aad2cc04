/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/finding.h"

#include <stdarg.h>
#include <stdlib.h>

#include "format/print.h"

#define WIDTH 96
#define INDENT 12

void rtssi_names_add(rtssi_names *names, const char *text, size_t length)
{
    for (size_t i = 0; i < names->count; i++)
        if (names->items[i].length == length && memcmp(names->items[i].text, text, length) == 0)
            return;
    if (length == 0 || names->count == RTSSI_MOST_NAMES)
        return;
    names->items[names->count].text = text;
    names->items[names->count++].length = length;
}

rtssi_finding *rtssi_add_finding(rtssi_findings *findings, const char *id, const char *headline,
                                 ...)
{
    findings->count += findings->count < RTSSI_MOST_FINDINGS;
    rtssi_finding *finding = &findings->items[findings->count - 1];
    *finding = (rtssi_finding){.id = id,
                               .model = findings->model,
                               .rate = NAN,
                               .at_least = NAN,
                               .at_most = NAN,
                               .seconds_to_limit = NAN};
    va_list values;
    va_start(values, headline);
    (void)vsnprintf(finding->headline, sizeof finding->headline, headline, values);
    va_end(values);
    return finding;
}

rtssi_finding *rtssi_add_growth(rtssi_findings *findings, const char *id, const char *subject,
                                rtssi_trend trend)
{
    rtssi_finding *finding =
        isnan(trend.at_most) ? rtssi_add_finding(findings, id, "%s by %s/s (at least %s).", subject,
                                                 RTSSI_SIZE(trend.rate), RTSSI_SIZE(trend.at_least))
                             : rtssi_add_finding(findings, id, "%s by %s/s (%s to %s).", subject,
                                                 RTSSI_SIZE(trend.rate), RTSSI_SIZE(trend.at_least),
                                                 RTSSI_SIZE(trend.at_most));
    finding->is_growth = true;
    finding->rate = trend.rate;
    finding->at_least = trend.at_least;
    finding->at_most = trend.at_most;
    return finding;
}

void rtssi_add_line(rtssi_finding *finding, const char *label, const char *format, ...)
{
    char line[700];
    va_list values;
    va_start(values, format);
    if (vsnprintf(line, sizeof line, format, values) >= (int)sizeof line)
        memcpy(line + sizeof line - sizeof "...", "...", sizeof "...");
    va_end(values);
    size_t used = strlen(finding->reason);
    (void)snprintf(finding->reason + used, sizeof finding->reason - used, "%s%s: %s",
                   used ? "\n" : "", label, line);
}

void rtssi_add_text(rtssi_finding *finding, const char *label, const char *text)
{
    if (text && *text)
        rtssi_add_line(finding, label, "%s", text);
}

void rtssi_add_code_line(rtssi_finding *finding)
{
    char buffer[600] = "";
    rtssi_text line = RTSSI_TEXT(buffer);
    for (size_t i = 0; i < finding->code.count; i++)
        rtssi_text_add(&line, "%s%.*s", i ? ", " : "", (int)finding->code.items[i].length,
                       finding->code.items[i].text);
    rtssi_add_text(finding, "Code", buffer);
}

const rtssi_finding *rtssi_finding_named(const rtssi_findings *findings, const char *id)
{
    for (size_t i = 0; i < findings->count; i++)
        if (strcmp(findings->items[i].id, id) == 0)
            return &findings->items[i];
    return NULL;
}

/* The length of the next word. A command in backquotes is one word, so that it can be copied. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    for (bool is_quoted = false; text[length] && (is_quoted || text[length] != ' '); length++)
        is_quoted ^= text[length] == '`';
    return length;
}

/* This cuts the line up. */
static void print_line(FILE *out, char *line)
{
    size_t label = strcspn(line, ":") + 1;
    fprintf(out, "  %-*.*s", INDENT - 3, (int)label, line);
    size_t column = INDENT - 1;
    for (char *word = line + RTSSI_MIN(label + 1, strlen(line)); *word;) {
        size_t length = word_length(word);
        char *next = word + length + (word[length] != '\0');
        word[length] = '\0';
        if (column >= INDENT && column + 1 + length > WIDTH)
            fprintf(out, "\n%*s", (int)(column = INDENT - 1), "");
        putc(' ', out);
        rtssi_print_plain(out, word);
        column += 1 + length;
        word = next;
    }
    putc('\n', out);
}

void rtssi_print_findings(FILE *out, const rtssi_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        rtssi_finding copy = findings->items[i];
        fputs(i ? "\n" : "", out);
        rtssi_print_plain(out, copy.headline);
        fprintf(out, " [%s]\n", copy.id);
        char *rest;
        for (char *line = strtok_r(copy.reason, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest))
            print_line(out, line);
    }
}

static void print_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, "\"%s\":", key);
    if (text)
        rtssi_print_json(out, text);
    else
        fputs("null", out);
    putc(',', out);
}

/* In thousandths, since a program's locale may have another decimal point. */
static void print_number(FILE *out, const char *key, double number)
{
    if (!(number >= 0 && number < 0x1p53)) {
        fprintf(out, "\"%s\":null,", key);
        return;
    }
    unsigned long long thousandths = (unsigned long long)(1000 * number + 0.5);
    fprintf(out, thousandths % 1000 ? "\"%s\":%llu.%03llu," : "\"%s\":%llu,", key,
            thousandths / 1000, thousandths % 1000);
}

static void print_names(FILE *out, const char *key, const rtssi_names *names)
{
    fprintf(out, "\"%s\":[", key);
    for (size_t i = 0; i < names->count; i++) {
        char name[1024];
        (void)snprintf(name, sizeof name, "%.*s", (int)names->items[i].length,
                       names->items[i].text);
        fputs(i ? "," : "", out);
        rtssi_print_json(out, name);
    }
    putc(']', out);
}

void rtssi_print_findings_json(FILE *out, const rtssi_findings *findings, const rtssi_recording *r,
                               const char *const *warnings)
{
    fprintf(out, "{\"format_version\":%d,", RTSSI_FORMAT_VERSION);
    print_number(out, "pid", RTSSI_LATEST(r, pid));
    print_text(out, "runtime",
               rtss_code_word("runtime", (uint64_t)rtssi_or(RTSSI_LATEST(r, runtime), 0)));
    print_text(out, "runtime_version", r->runtime_version);
    print_number(out, "seconds", rtssi_span(r));
    fputs("\"warnings\":[", out);
    for (size_t i = 0; warnings[i]; i++) {
        fputs(i ? "," : "", out);
        rtssi_print_json(out, warnings[i]);
    }
    fputs("],\"findings\":[", out);
    for (size_t i = 0; i < findings->count; i++) {
        const rtssi_finding *finding = &findings->items[i];
        fputs(i ? ",{" : "{", out);
        print_text(out, "id", finding->id);
        print_text(out, "headline", finding->headline);
        print_text(out, "reason", finding->reason);
        print_number(out, "bytes_per_second", finding->rate);
        print_number(out, "bytes_per_second_at_least", finding->at_least);
        print_number(out, "bytes_per_second_at_most", finding->at_most);
        print_number(out, "seconds_to_limit", finding->seconds_to_limit);
        print_text(out, "retainer", finding->retainer);
        print_names(out, "suspects", &finding->suspects);
        putc(',', out);
        print_names(out, "code", &finding->code);
        putc('}', out);
    }
    fputs("]}\n", out);
}
