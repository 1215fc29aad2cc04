/* SPDX-License-Identifier: BSD-3-Clause */
#include <inttypes.h>
#include <stdio.h>

#include "format/format.h"
#include "options.h"

enum {
    TABLE,
    JSON
};
static const char *const formats[] = {[TABLE] = "table", [JSON] = "json", NULL};

#define COLUMNS "%-37s %6s %-6s %-7s %-7s %s\n"

static void print_row(const rtss_field *field)
{
    char offset[16];
    (void)snprintf(offset, sizeof offset, "%" PRIu32, field->offset);
    printf(COLUMNS, field->name, offset, rtss_code_word("type", field->type),
           rtss_code_word("unit", field->unit), rtss_code_word("kind", field->kind), field->doc);
}

static void print_object(const rtss_field *field)
{
    const char *strings[][2] = {
        {"flat_name", field->flat_name},
        {"type", rtss_code_word("type", field->type)},
        {"unit", rtss_code_word("unit", field->unit)},
        {"kind", rtss_code_word("kind", field->kind)},
        {"codes", field->codes},
        {"group", field->group},
        {"updated", field->updated},
        {"doc", field->doc},
    };
    char buffer[2048];
    rtssi_text text = RTSSI_TEXT(buffer);
    rtssi_text_add(&text,
                   "{\"name\":\"%s\",\"offset\":%" PRIu32 ",\"since\":\"%" PRIu32 ".%" PRIu32 "\"",
                   field->name, field->offset, field->since >> 16, field->since & 0xffff);
    for (size_t i = 0; i < RTSSI_COUNT(strings); i++) {
        rtssi_text_add(&text, ",\"%s\":", strings[i][0]);
        rtssi_text_add_json(&text, strings[i][1]);
    }
    printf("%s}", buffer);
}

static int fields(const command *cmd, int argc, char **argv)
{
    size_t format = TABLE;
    const option table[] = {format_option(formats, &format)};
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    if (given.count > 0)
        return usage_error(cmd, "fields takes no '%s'", given.words[0]);

    const rtss_field *field;
    if (format == TABLE) {
        printf(COLUMNS, "NAME", "OFFSET", "TYPE", "UNIT", "KIND", "MEANING");
        for (size_t i = 0; (field = rtss_field_at(i)); i++)
            print_row(field);
    } else {
        printf("{\"format_version\":%d,\"fields\":", RTSSI_FORMAT_VERSION);
        for (size_t i = 0; (field = rtss_field_at(i)); i++) {
            puts(i == 0 ? "[" : ",");
            print_object(field);
        }
        puts("\n]}");
    }
    return finish_stdout();
}

const command fields_command = {
    .name = "fields",
    .summary = "List the fields of a sample, with unit, kind and meaning",
    .help = "Usage: rtsstats fields [OPTION...]\n"
            "\n"
            "List the fields of a sample, as the library describes them at run time.\n"
            "Formats: table (the default), json.\n"
            "\n"
            "Example:\n"
            "  rtsstats fields | grep live\n",
    .run = fields,
};
