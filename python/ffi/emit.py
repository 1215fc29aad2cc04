"""Write the C source of the extension rtsstats._ffi. Usage: emit.py CDEF... OUTPUT"""

import sys
from pathlib import Path

from cffi import FFI

*declarations, output = sys.argv[1:]
builder = FFI()
for path in declarations:
    builder.cdef(Path(path).read_text(encoding="utf-8"))
builder.set_source("rtsstats._ffi", '#include "glue.h"\n#include "recorder.h"')
builder.emit_c_code(output)
