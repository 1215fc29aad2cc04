library_sources += files(
  'anchors.c',
  'bss.c',
  'capabilities.c',
  'check.c',
  'decode.c',
  'derive.c',
  'find.c',
  'generations.c',
  'glance.c',
  'layout.c',
  'own.c',
  'program.c',
  'read.c',
  'runtime.c',
  'shutdown.c',
  'storage.c',
)

subdir('heap')
