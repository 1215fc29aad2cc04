library_sources += files(
  'find.c',
  'functions.c',
  'goroutines.c',
  'layout.c',
  'read.c',
  'runtime.c',
  'variables.c',
)
