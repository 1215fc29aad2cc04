"""Write the C source of the extension rtsstats._native._ffi. Usage: emit.py CDEF... OUTPUT"""

import sys
from pathlib import Path

from cffi import FFI

*declarations, output = sys.argv[1:]
builder = FFI()
for path in declarations:
    builder.cdef(Path(path).read_text(encoding="utf-8"))
headers = (
    "format/condition.h",
    "format/destination.h",
    "format/format.h",
    "format/metrics.h",
    "format/ticky.h",
    "linux/cgroup.h",
    "linux/listing.h",
    "report/judge.h",
    "table/table.h",
    "glue.h",
    "recorder.h",
)
builder.set_source("rtsstats._native._ffi", "".join(f'#include "{name}"\n' for name in headers))
builder.emit_c_code(output)
