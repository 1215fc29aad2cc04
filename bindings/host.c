/* SPDX-License-Identifier: BSD-3-Clause */
#include "host.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FAIL(code, ...)                                                                            \
    (error.status = (code), (void)snprintf(error.message, sizeof error.message, __VA_ARGS__))

struct host_handle {
    rtss_source *source;
    rtss_recorder *recorder;
    rtss_table *table;
    rtss_table_options options; /* It owns its strings. */
};

static _Thread_local rtss_error error = RTSS_ERROR_INIT;
static const host_value absent = {.kind = HOST_ABSENT};

rtss_error *host_error(void)
{
    return &error;
}

static host_value text(const char *string)
{
    return string ? (host_value){HOST_TEXT, .text = string} : absent;
}

static host_value number(uint64_t value)
{
    return (host_value){HOST_UNSIGNED, .integer = value};
}

static host_handle *new_handle(host_handle contents)
{
    host_handle *handle = malloc(sizeof *handle);
    if (handle) {
        *handle = contents;
    } else {
        host_close(&contents);
        FAIL(RTSS_ERR_SYSTEM, "out of memory");
    }
    return handle;
}

static bool choose_runtime(const char *word, uint32_t *code)
{
    const char *known;
    for (*code = 1; (known = rtss_code_word("runtime", *code)); ++*code)
        if (strcmp(word, known) == 0)
            return true;
    FAIL(RTSS_ERR_INVALID, "there is no runtime '%.40s': use one of", word);
    for (uint32_t each = 1; (known = rtss_code_word("runtime", each)); each++) {
        size_t length = strlen(error.message);
        (void)snprintf(error.message + length, sizeof error.message - length, "%s %s",
                       each > 1 ? "," : "", known);
    }
    return false;
}

host_handle *host_open(const char *path, int64_t pid, bool self, bool os_fields,
                       const char *runtime, const char *ghc_layout, const char *recorder)
{
    rtss_options options = RTSS_OPTIONS_INIT;
    options.flags = os_fields ? RTSS_OPEN_OS_FIELDS : 0;
    options.ghc_layout = ghc_layout;
    options.recorder = recorder;
    if (runtime && !choose_runtime(runtime, &options.runtime))
        return NULL;
    host_handle opened = {0};
    if (path)
        rtss_open_file(path, &options, &opened.source, &error);
    else if (self)
        rtss_open_self(&options, &opened.source, &error);
    else
        rtss_open_pid(pid, &options, &opened.source, &error);
    return opened.source ? new_handle(opened) : NULL;
}

static bool is_open(const void *part, const char *what)
{
    if (!part)
        FAIL(RTSS_ERR_INVALID, "this %s is closed: open another", what);
    return part != NULL;
}

rtss_stats host_read(host_handle *source)
{
    rtss_stats stats = RTSS_STATS_INIT;
    if (is_open(source ? source->source : NULL, "source"))
        rtss_read(source->source, &stats, &error);
    return stats;
}

host_value host_version(host_handle *source)
{
    return text(source ? rtss_runtime_version(source->source) : NULL);
}

host_handle *host_table_options(void)
{
    return new_handle((host_handle){.options = RTSS_TABLE_OPTIONS_INIT});
}

static rtss_table_options *options_of(host_handle *handle)
{
    rtss_table_options *options = handle && handle->options.size ? &handle->options : NULL;
    return is_open(options, "set of options") ? options : NULL;
}

static void refuse_option(const char *name, const char *kind)
{
    FAIL(RTSS_ERR_INVALID, "a table has no option '%.40s' that takes %s", name ? name : "", kind);
}

void host_set_flag(host_handle *options, const char *word, bool wanted)
{
    char name[64];
    (void)snprintf(name, sizeof name, "RTSS_TABLE_%s", word ? word : "");
    for (char *c = name; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    int64_t flag = 0;
    if (rtss_constant(name, &flag) != RTSS_OK)
        refuse_option(word, "true or false");
    else if (options_of(options) && wanted)
        options->options.flags |= (uint32_t)flag;
}

void host_set_number(host_handle *options, const char *name, int64_t value)
{
    if (!options_of(options))
        return;
#define TEXT(member)
#define NUMBER(member, type)                                                                       \
    if (name && strcmp(name, #member) == 0 && (int64_t)(type)value == value) {                     \
        options->options.member = (type)value;                                                     \
        return;                                                                                    \
    }
#include "table_options.inc"
#undef TEXT
#undef NUMBER
    refuse_option(name, "this number");
}

/* The members of rtss_table_options that are strings. */
static const struct {
    const char *name;
    size_t offset;
} text_options[] = {
#define TEXT(member) {#member, offsetof(rtss_table_options, member)},
#define NUMBER(member, type)
#include "table_options.inc"
};

static void replace_text(rtss_table_options *options, size_t index, char *copy)
{
    char **member = (char **)((char *)options + text_options[index].offset);
    free(*member);
    *member = copy;
}

void host_set_text(host_handle *options, const char *name, const char *value)
{
    if (!options_of(options))
        return;
    for (size_t i = 0; name && value && i < COUNT(text_options); i++) {
        if (strcmp(name, text_options[i].name) == 0) {
            char *copy = strdup(value);
            if (!copy)
                FAIL(RTSS_ERR_SYSTEM, "out of memory");
            replace_text(&options->options, i, copy);
            return;
        }
    }
    refuse_option(name, "a string");
}

host_handle *host_read_table(host_handle *source, const char *name, host_handle *options)
{
    host_handle made = {0};
    if (is_open(source ? source->source : NULL, "source") && options_of(options))
        rtss_read_table(source->source, name, &options->options, &made.table, &error);
    return made.table ? new_handle(made) : NULL;
}

static const rtss_table *table_of(const host_handle *handle)
{
    return handle ? handle->table : NULL;
}

int64_t host_table_rows(host_handle *table)
{
    return (int64_t)rtss_table_row_count(table_of(table));
}

host_value host_table_name(host_handle *table, bool of_summary, int64_t index)
{
    const rtss_column *column;
    for (size_t i = 0; (column = rtss_table_column_at(table_of(table), i)); i++) {
        bool is_summary = column->flags & RTSS_COLUMN_SUMMARY;
        if (is_summary == of_summary && index-- == 0)
            return text(column->name);
    }
    return absent;
}

host_value host_table_value(host_handle *table, const char *name, int64_t row)
{
    rtss_value value;
    if (rtss_table_get(table_of(table), name, (size_t)row, &value) != RTSS_OK)
        return absent;
    size_t index = 0;
    while (strcmp(rtss_table_column_at(table->table, index)->name, name) != 0)
        index++;
    switch (rtss_table_column_at(table->table, index)->type) {
    case RTSS_TYPE_TEXT:
        return text(value.text);
    case RTSS_TYPE_DOUBLE:
        return (host_value){HOST_REAL, .real = value.real};
    case RTSS_TYPE_INT64:
        return (host_value){HOST_SIGNED, .integer = value.integer};
    default:
        return number(value.integer);
    }
}

host_handle *host_create_recorder(const char *name, bool exported)
{
    host_handle created = {0};
    if (rtss_recorder_create(name, NULL, &created.recorder, &error) == RTSS_OK &&
        (!exported || rtss_recorder_export(created.recorder, &error) == RTSS_OK))
        return new_handle(created);
    host_close(&created);
    return NULL;
}

void host_change_counter(host_handle *recorder, int64_t index, int64_t amount, bool relative)
{
    if (index < 0 || index >= RTSS_USER_COUNTERS)
        FAIL(RTSS_ERR_INVALID, "there is no user counter %" PRId64 ": use 0 to 7", index);
    else if (is_open(recorder ? recorder->recorder : NULL, "recorder"))
        (relative ? rtss_record_add : rtss_record_set)(recorder->recorder, RTSS_USER_COUNTER(index),
                                                       amount);
}

void host_close(host_handle *handle)
{
    if (!handle)
        return;
    rtss_close(handle->source);
    rtss_recorder_destroy(handle->recorder);
    rtss_table_free(handle->table);
    for (size_t i = 0; i < COUNT(text_options); i++)
        replace_text(&handle->options, i, NULL);
    *handle = (host_handle){0};
}

void host_free(host_handle *handle)
{
    host_close(handle);
    free(handle);
}

int64_t host_field_count(void)
{
    size_t count = 0;
    while (rtss_field_at(count))
        count++;
    return (int64_t)count;
}

int64_t host_field_index(const char *name)
{
    const rtss_field *wanted = rtss_field_find(name);
    for (size_t i = 0; wanted; i++)
        if (rtss_field_at(i) == wanted)
            return (int64_t)i;
    FAIL(RTSS_ERR_INVALID, "there is no field '%.60s': `rtsstats fields` lists them",
         name ? name : "");
    return -1;
}

static const rtss_field *field_at(int64_t index)
{
    const rtss_field *field =
        index >= 0 && index <= INT16_MAX ? rtss_field_at((size_t)index) : NULL;
    if (!field)
        FAIL(RTSS_ERR_INVALID, "there is no field number %" PRId64, index);
    return field;
}

host_value host_field_property(int64_t field, const char *property)
{
    const rtss_field *f = field_at(field);
    if (!f)
        return absent;
    const struct {
        const char *name;
        host_value value;
    } properties[] = {
        {"name", text(f->name)},
        {"offset", number(f->offset)},
        {"type", text(rtss_code_word("type", f->type))},
        {"unit", text(rtss_code_word("unit", f->unit))},
        {"kind", text(rtss_code_word("kind", f->kind))},
        {"doc", text(f->doc)},
    };
    for (size_t i = 0; property && i < COUNT(properties); i++)
        if (strcmp(property, properties[i].name) == 0)
            return properties[i].value;
    return absent;
}

int64_t host_size_of(const char *name)
{
    size_t size = rtss_sizeof(name);
    if (size == 0)
        FAIL(RTSS_ERR_INVALID, "there is no struct or member '%.60s': try rtss_stats",
             name ? name : "");
    return (int64_t)size;
}

int64_t host_offset_of(const char *name)
{
    size_t offset = 0;
    if (rtss_offsetof(name, &offset) != RTSS_OK)
        FAIL(RTSS_ERR_INVALID, "there is no member '%.60s': use a field's name, or STRUCT.MEMBER",
             name ? name : "");
    return (int64_t)offset;
}

int64_t host_constant(const char *name)
{
    int64_t value = 0;
    if (rtss_constant(name, &value) != RTSS_OK)
        FAIL(RTSS_ERR_INVALID, "there is no constant '%.60s': see types.h", name ? name : "");
    return value;
}

static host_value peek(host_bytes stats, const rtss_field *field)
{
    host_value value = absent;
    rtss_status status =
        field ? rtss_peek(stats.data, stats.length, field, &value.integer) : RTSS_ERR_ABSENT;
    if (status == RTSS_OK)
        value.kind = field->type == RTSS_TYPE_INT64 ? HOST_SIGNED : HOST_UNSIGNED;
    if (status == RTSS_ERR_INVALID)
        FAIL(status, "%zu bytes are too few for a sample: pass a whole one", stats.length);
    return value;
}

host_value host_peek(host_bytes stats, int64_t field)
{
    return peek(stats, field_at(field));
}

host_value host_get(host_bytes stats, int64_t field)
{
    const rtss_field *f = field_at(field);
    host_value value = peek(stats, f);
    const char *word = value.kind != HOST_ABSENT ? rtss_code_word(f->codes, value.integer) : NULL;
    return word ? text(word) : value;
}

/* The host's bytes may be misaligned, or claim a size that they do not have. */
static rtss_stats copy_of(host_bytes bytes)
{
    rtss_stats stats = {0};
    size_t length = bytes.length < sizeof stats ? bytes.length : sizeof stats;
    if (length > 0)
        memcpy(&stats, bytes.data, length);
    stats.size = (uint32_t)length;
    return stats;
}

rtss_stats host_delta(host_bytes before, host_bytes after)
{
    rtss_stats earlier = copy_of(before);
    rtss_stats result = copy_of(after);
    rtss_delta(&earlier, &result, &result, &error);
    return result;
}

host_value host_rate(host_bytes delta, int64_t field)
{
    const rtss_field *f = field_at(field);
    rtss_stats stats = copy_of(delta);
    host_value rate = {.kind = HOST_REAL};
    rtss_status status = rtss_rate(&stats, f, &rate.real);
    if (f && status == RTSS_ERR_INVALID)
        FAIL(status, "only a counter of a delta has a rate, which %s of this is not", f->name);
    return status == RTSS_OK ? rate : absent;
}

#define WHOLE(name, field, source, divisor) {name, #source, divisor, false},
#define REAL(name, field, source, divisor) {name, #source, divisor, true},
#define IN_GHC_8_0(field, offset)

static const struct {
    const char *name, *source;
    uint64_t divisor;
    bool is_real;
} old_fields[] = {
#include "gcstats.inc"
};

host_value host_old_name(int64_t index)
{
    return (uint64_t)index < COUNT(old_fields) ? text(old_fields[index].name) : absent;
}

host_value host_old_value(host_bytes stats, int64_t index)
{
    if ((uint64_t)index >= COUNT(old_fields))
        return absent;
    host_value value = peek(stats, rtss_field_find(old_fields[index].source));
    if (value.kind == HOST_ABSENT)
        return absent;
    if (!old_fields[index].is_real)
        return number(value.integer / old_fields[index].divisor);
    return (host_value){HOST_REAL,
                        .real = (double)(int64_t)value.integer / (double)old_fields[index].divisor};
}
