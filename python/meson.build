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
    pace_sources,
    include_directories: ['ffi', private_include],
    link_with: libformat,
    c_args: '-DRTSSPY_VERSION="@0@"'.format(meson.project_version()),
    dependencies: [rtsstats_dep, dependency('threads')],
    install_rpath: '$ORIGIN',
    limited_api: '3.10',
    install: true,
    subdir: 'rtsstats',
  )
  foreach name : ['_collector', '_holder']
    python.extension_module(
      name,
      'rtsstats' / name + '.c',
      dependencies: rtsstats_dep,
      install_rpath: '$ORIGIN',
      limited_api: '3.10',
      install: true,
      subdir: 'rtsstats',
    )
  endforeach
else
  error('the Python package needs meson 1.3 or later: build it with pip, which fetches one')
endif

# pkg-config finds the files of a wheel relative to this one, wherever pip has put them.
configure_file(
  input: 'rtsstats.pc.in',
  output: 'rtsstats.pc',
  configuration: {'version': meson.project_version()},
  install_dir: package_dir / 'lib/pkgconfig',
  install_tag: 'devel',
)

# As with types.h, the committed copies are for readers and fresh ones are installed.
custom_target(
  output: ['_fields.py', '_gcstats.py', '_metrics.py'],
  command: generate,
  depend_files: generator_inputs,
  install: true,
  install_dir: package_dir,
  install_tag: 'python-runtime',
)

python.install_sources(
  'rtsstats/__init__.py',
  'rtsstats/__main__.py',
  'rtsstats/_arguments.py',
  'rtsstats/_checks.py',
  'rtsstats/_collector.pyi',
  'rtsstats/_errors.py',
  'rtsstats/_ffi.pyi',
  'rtsstats/_file.py',
  'rtsstats/_formats.py',
  'rtsstats/_heap_diff.py',
  'rtsstats/_holder.pyi',
  'rtsstats/_latch.py',
  'rtsstats/_layout.py',
  'rtsstats/_load.py',
  'rtsstats/_log.py',
  'rtsstats/_output.py',
  'rtsstats/_process.py',
  'rtsstats/_run.py',
  'rtsstats/_saved_samples.py',
  'rtsstats/_saved_tables.py',
  'rtsstats/_self.py',
  'rtsstats/_serve/__init__.py',
  'rtsstats/_serve/censuses.py',
  'rtsstats/_serve/descriptors.py',
  'rtsstats/_serve/listing.py',
  'rtsstats/_serve/metrics.py',
  'rtsstats/_serve/server.py',
  'rtsstats/_serve/services.py',
  'rtsstats/_serve/targets.py',
  'rtsstats/_source.py',
  'rtsstats/_stats.py',
  'rtsstats/_table.py',
  'rtsstats/_terminal.py',
  'rtsstats/_text.py',
  'rtsstats/_view.py',
  'rtsstats/abi/__init__.py',
  'rtsstats/abi/_descriptors.py',
  'rtsstats/compat.py',
  'rtsstats/cpython.py',
  'rtsstats/isabelle.py',
  'rtsstats/py.typed',
  'rtsstats/record.py',
  'rtsstats/ticky.py',
  preserve_path: true,
)

checker_dir = package_dir / 'abi/_checker'
install_subdir(
  'rtsstats/abi/_checker',
  install_dir: package_dir / 'abi',
  exclude_directories: '__pycache__',
  install_tag: 'python-runtime',
)
install_data('../abi/ghc-layouts.json', install_dir: checker_dir, install_tag: 'python-runtime')

install_subdir(
  'rtsstats/_compare',
  install_dir: package_dir,
  exclude_directories: '__pycache__',
  install_tag: 'python-runtime',
)

install_subdir(
  'rtsstats/_migrate',
  install_dir: package_dir,
  exclude_directories: ['__pycache__', 'haskell/__pycache__'],
  install_tag: 'python-runtime',
)

install_subdir(
  'rtsstats/_report',
  install_dir: package_dir,
  exclude_directories: '__pycache__',
  install_tag: 'python-runtime',
)
