library_sources += files(
  'counters.c',
  'file.c',
  'find.c',
  'read.c',
  'runtime.c',
  'sample.c',
)
