subdir('include/rtsstats')

libgcstats_static = static_library(
  'rtsstats-gcstats',
  'derive.c',
  'ghc_8_0.c',
  gcstats_h,
  gcstats_rows,
  include_directories: 'include',
  dependencies: rtsstats_dep,
  c_args: strict,
  gnu_symbol_visibility: 'hidden',
  install: true,
  kwargs: wheel ? {'install_dir': package_dir / 'lib'} : {},
)
# Programs link a wheel's libraries statically, so that they run without the Python package.
if wheel
  subdir_done()
endif

gcstats_map = meson.current_source_dir() / 'gcstats.map'
libgcstats = shared_library(
  'rtsstats-gcstats',
  link_whole: libgcstats_static,
  dependencies: rtsstats_dep,
  link_args: '-Wl,--version-script=' + gcstats_map,
  link_depends: gcstats_map,
  version: '1.0.0',
  install: true,
  # It is installed beside librtsstats, which a program's own run path would not reach for it.
  install_rpath: '$ORIGIN',
)

gcstats_dep = declare_dependency(
  link_with: libgcstats,
  include_directories: 'include',
  sources: gcstats_h,
  dependencies: rtsstats_dep,
)

import('pkgconfig').generate(
  libgcstats,
  description: 'The deprecated getGCStats of GHC 8.0, on librtsstats',
  requires: 'rtsstats',
  variables: {'haskell': '${datadir}/rtsstats/haskell/rtsstats-gcstats'},
)
