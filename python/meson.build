if meson.version().version_compare('>= 1.3.0')
  types_cdef = custom_target(output: 'types.cdef', command: generate, depend_files: generator_inputs)
  ffi_source = custom_target(
    input: ['ffi/emit.py', types_cdef, 'ffi/functions.cdef'],
    output: '_ffi.c',
    command: [python, '@INPUT@', '@OUTPUT@'],
  )

  # It links the shared library, so that a process has one copy of the library's state.
  python.extension_module(
    '_ffi',
    ffi_source,
    'ffi/glue.c',
    'ffi/recorder.c',
    listing_sources,
    model_sources,
    pace_sources,
    table_sources,
    include_directories: ['ffi', private_include],
    link_with: libformat,
    c_args: '-DRTSSPY_VERSION="@0@"'.format(meson.project_version()),
    dependencies: [rtsstats_dep, dependency('threads')],
    install_rpath: '$ORIGIN/..',
    limited_api: '3.10',
    install: true,
    subdir: 'rtsstats/_native',
  )
  foreach name : ['_collector', '_holder']
    python.extension_module(
      name,
      'rtsstats/_native' / name + '.c',
      dependencies: rtsstats_dep,
      install_rpath: '$ORIGIN/..',
      limited_api: '3.10',
      install: true,
      subdir: 'rtsstats/_native',
    )
  endforeach
else
  error('the Python package needs meson 1.3 or later: build it with pip, which fetches one')
endif

# pkg-config finds the files of a wheel relative to these, wherever pip has put them.
foreach name : ['rtsstats', 'rtsstats-gcstats']
  configure_file(
    input: name + '.pc.in',
    output: name + '.pc',
    configuration: {'version': meson.project_version()},
    install_dir: package_dir / 'lib/pkgconfig',
    install_tag: 'devel',
  )
endforeach

# As with types.h, the committed copies are for readers and fresh ones are installed.
custom_target(
  output: ['fields.py', 'gcstats.py'],
  command: generate,
  depend_files: generator_inputs,
  install: true,
  install_dir: package_dir / '_generated',
  install_tag: 'python-runtime',
)

# Meson takes no patterns, so each folder's cache is left out by name.
caches = []
foreach folder : [
  '.',
  '_api',
  '_api/compare',
  '_commands',
  '_commands/migrate',
  '_commands/migrate/haskell',
  '_commands/report',
  '_commands/serve',
  '_generated',
  '_native',
  '_saved',
  'abi',
  'abi/_checker',
  'abi/_checker/rules',
]
  caches += folder / '__pycache__'
endforeach

install_subdir(
  'rtsstats',
  install_dir: python.get_install_dir(),
  exclude_directories: caches,
  exclude_files: [
    '_generated/fields.py',
    '_generated/gcstats.py',
    '_native/_collector.c',
    '_native/_holder.c',
  ],
  install_tag: 'python-runtime',
)
install_data(
  '../abi/ghc-constants.json',
  '../abi/ghc-layouts.json',
  install_dir: package_dir / 'abi/_checker',
  install_tag: 'python-runtime',
)
