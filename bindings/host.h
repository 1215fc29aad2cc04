/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * librtsstats in the few shapes that every host has, for SWIG to wrap. Nothing here names a field.
 *
 * A sample is a byte string of the host's own, so it needs no finaliser. No argument can crash a
 * function. One that fails fills host_error(), which the wrapper then raises.
 */
#ifndef HOST_H
#define HOST_H

#include <stdbool.h>

#include <rtsstats/record.h>
#include <rtsstats/table.h>

#ifndef SWIG
typedef struct host_bytes {
    const void *data;
    size_t length;
} host_bytes;

typedef struct host_value {
    enum {
        HOST_ABSENT,
        HOST_SIGNED,
        HOST_UNSIGNED,
        HOST_REAL,
        HOST_TEXT,
    } kind;
    uint64_t integer;
    double real;
    const char *text;
} host_value;

/* The calling thread's. The wrapper clears its status before each call. */
rtss_error *host_error(void);
#endif

/* A source, a recorder, a table or its options. It serves one thread at a time. */
typedef struct host_handle host_handle;

/* Opens the file `path`, or else the process `pid`, or with `self` this one. */
host_handle *host_open(const char *path, int64_t pid, bool self, bool os_fields,
                       const char *runtime, const char *ghc_layout, const char *recorder);
rtss_stats host_read(host_handle *source);
host_value host_version(host_handle *source);

/* An rtss_table_options. Its members are set by name, and its flags by a word such as "live". */
host_handle *host_table_options(void);
void host_set_flag(host_handle *options, const char *word, bool wanted);
void host_set_number(host_handle *options, const char *name, int64_t value);
void host_set_text(host_handle *options, const char *name, const char *value);

host_handle *host_read_table(host_handle *source, const char *name, host_handle *options);
int64_t host_table_rows(host_handle *table);
/* The names of the summary values, or else of the columns. Absent past the last. */
host_value host_table_name(host_handle *table, bool of_summary, int64_t index);
host_value host_table_value(host_handle *table, const char *name, int64_t row);

host_handle *host_create_recorder(const char *name, bool exported);
/* Sets a user counter, or with `relative` adds to it. */
void host_change_counter(host_handle *recorder, int64_t index, int64_t amount, bool relative);

/* After this the handle only gives errors, until the host's collector frees it. */
void host_close(host_handle *handle);
void host_free(host_handle *handle);

int64_t host_field_count(void);
int64_t host_field_index(const char *name);
/* A member of the field's rtss_field, by name. Codes are given as their words. */
host_value host_field_property(int64_t field, const char *property);
int64_t host_size_of(const char *name);
int64_t host_offset_of(const char *name);
int64_t host_constant(const char *name);

host_value host_peek(host_bytes stats, int64_t field);
/* The same, but a code is its word. */
host_value host_get(host_bytes stats, int64_t field);
rtss_stats host_delta(host_bytes before, host_bytes after);
host_value host_rate(host_bytes delta, int64_t field);

/* The fields of the old GCStats record. The name is absent past the last. */
host_value host_old_name(int64_t index);
host_value host_old_value(host_bytes stats, int64_t index);

#endif
