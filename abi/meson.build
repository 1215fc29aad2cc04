generate = [python, '-B', files('generate.py'), '@OUTPUT@']
generator_inputs = files(
  'gcstats.toml',
  'generator/c_tables.py',
  'generator/c_types.py',
  'generator/gcstats.py',
  'generator/ghc.py',
  'generator/manifest.py',
  'generator/python.py',
  'generator/types.h.in',
  'ghc-layouts.json',
  'rtsstats.toml',
)
