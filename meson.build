project(
  'rtsstats',
  'c',
  version: '1.2.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

if host_machine.system() != 'linux'
  error('rtsstats supports only Linux')
endif

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', language: 'c')

# In a wheel, the library and the headers go inside the Python package.
wheel = get_option('python')
if wheel
  python = import('python').find_installation(pure: false)
  package_dir = python.get_install_dir() / 'rtsstats'
else
  python = import('python').find_installation()
endif

# Where the Haskell packages go, as source for the user's own GHC.
haskell_dir = (wheel ? package_dir : get_option('datadir') / 'rtsstats') / 'haskell'

subdir('abi')
subdir('capi')
subdir('compat')
subdir('bindings')
if wheel
  subdir('python')
endif
