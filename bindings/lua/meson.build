lua = dependency('lua5.4', 'lua-5.4', 'lua', version: '>= 5.4', required: get_option('lua'))
if not lua.found()
  subdir_done()
endif

shared_module(
  'core',
  custom_target(
    input: [swig_inputs, 'host.i'],
    output: 'wrap.c',
    command: [swig, '-lua', '-nomoduleglobal', '-module', 'rtsstats_core', '-I@CURRENT_SOURCE_DIR@', '-o', '@OUTPUT@', '@INPUT0@'],
  ),
  name_prefix: '',
  c_args: swig_c_args,
  include_directories: host_include,
  link_with: libhost,
  # The interpreter has Lua's functions. A second copy of them must not be linked.
  dependencies: [rtsstats_dep, lua.partial_dependency(compile_args: true, includes: true)],
  install: true,
  install_dir: 'lib/lua/5.4/rtsstats',
  install_rpath: library_rpath,
)
install_data('rtsstats.lua', install_dir: get_option('datadir') / 'lua/5.4')
