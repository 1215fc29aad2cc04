generate = [python, '-B', files('generate.py'), '@OUTPUT@']
generator_inputs = files(
  'generator/c_tables.py',
  'generator/c_types.py',
  'generator/ghc.py',
  'generator/manifest.py',
  'generator/python.py',
  'generator/types.h.in',
  'ghc-layouts.json',
  'rtsstats.toml',
)
