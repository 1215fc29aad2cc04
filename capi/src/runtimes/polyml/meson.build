library_sources += files(
  'decode.c',
  'file.c',
  'find.c',
  'read.c',
  'runtime.c',
)
