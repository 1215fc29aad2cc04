library_sources += files(
  'aarch64.c',
  'core.c',
  'core_file.c',
  'image.c',
  'live.c',
  'live_map.c',
  'map.c',
  'processor.c',
  'symbols.c',
  'target.c',
  'x86_64.c',
)
