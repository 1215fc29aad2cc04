generate = [python, '-B', files('generate.py'), '@OUTPUT@']
generator_inputs = files(
  '../capi/include/rtsstats/record.h',
  '../capi/include/rtsstats/rtsstats.h',
  '../capi/include/rtsstats/table.h',
  '../capi/include/rtsstats/ticky.h',
  'gcstats.toml',
  'generator/gcstats.py.in',
  'generator/c_tables.py',
  'generator/c_types.py',
  'generator/compat.py',
  'generator/gcstats.h.in',
  'generator/gcstats.py',
  'generator/ghc.py',
  'generator/go.py',
  'generator/haskell.py',
  'generator/java.py',
  'generator/manifest.py',
  'generator/metrics.py',
  'generator/python.py',
  'generator/structs.py',
  'generator/tables.py',
  'generator/types.h.in',
  'ghc-constants.json',
  'ghc-layouts.json',
  'go-layouts.json',
  'metrics.toml',
  'rtsstats.toml',
)

gcstats_rows = custom_target(
  output: 'gcstats.inc',
  command: generate,
  depend_files: generator_inputs,
  build_by_default: true, # For clang-tidy, which reads the bindings without building them.
)
table_options = custom_target(
  output: 'table_options.inc',
  command: generate,
  depend_files: generator_inputs,
  build_by_default: true,
)
