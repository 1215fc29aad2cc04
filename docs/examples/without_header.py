"""python3 without_header.py LIBRARY PID: read a Haskell program by the descriptors alone."""

import sys
from ctypes import CDLL, byref, c_char_p, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from ctypes import create_string_buffer as allocate

lib = CDLL(sys.argv[1])
lib.rtss_sizeof.restype = lib.rtss_table_row_count.restype = c_size_t
lib.rtss_field_find.restype = c_void_p


def look_up(function, name, result):
    if function(name.encode(), byref(result)) != 0:
        sys.exit(f"this library does not know {name}")
    return result.value


def member(struct, name, c_type):
    return c_type.from_buffer(struct, look_up(lib.rtss_offsetof, name, c_size_t()))


def new(name, flag=None):
    struct = allocate(lib.rtss_sizeof(name.encode()))
    member(struct, f"{name}.size", c_uint32).value = len(struct)
    if flag:
        member(struct, f"{name}.flags", c_uint32).value = look_up(
            lib.rtss_constant, flag, c_int64()
        )
    return struct


def call(function, *arguments):
    error = new("rtss_error")
    if function(*arguments, error) != 0:
        start = look_up(lib.rtss_offsetof, "rtss_error.message", c_size_t())
        sys.exit(error.raw[start:].partition(b"\0")[0].decode(errors="replace"))


def cell(table, column, row, part, c_type):
    value = allocate(lib.rtss_sizeof(b"rtss_value"))
    if lib.rtss_table_get(table, column.encode(), c_size_t(row), value) != 0:
        return None
    return member(value, f"rtss_value.{part}", c_type).value


source, stats, gcs = c_void_p(), new("rtss_stats"), c_uint64()
options = new("rtss_options", "RTSS_OPEN_OS_FIELDS")
call(lib.rtss_open_pid, c_int64(int(sys.argv[2])), options, byref(source))
call(lib.rtss_read, source, stats)
if (
    lib.rtss_peek(stats, c_size_t(len(stats)), c_void_p(lib.rtss_field_find(b"gcs")), byref(gcs))
    == 0
):
    print(gcs.value, "GCs")

table, options = c_void_p(), new("rtss_table_options", "RTSS_TABLE_LIVE")
call(lib.rtss_read_table, source, b"heap", options, byref(table))
for row in range(lib.rtss_table_row_count(table)):
    name = cell(table, "name", row, "text", c_char_p).decode()
    print(cell(table, "count", row, "integer", c_uint64), name)
lib.rtss_table_free(table)
lib.rtss_close(source)
