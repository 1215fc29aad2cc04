ruby = dependency('ruby', version: '>= 3.0', required: get_option('ruby'))
if not ruby.found()
  subdir_done()
endif

# Ruby's own folders lie under these two prefixes. Any other needs RUBYLIB.
ruby_folders = {'/usr/local': ['sitelibdir', 'sitearchdir'], '/usr': ['vendorlibdir', 'vendorarchdir']}
ruby_dirs = []
foreach variable : ruby_folders.get(get_option('prefix'), ['', ''])
  ruby_dirs += variable == '' ? 'lib/ruby' : ruby.get_variable(variable)
endforeach

shared_module(
  'core',
  custom_target(
    input: [swig_inputs, 'host.i'],
    output: 'wrap.c',
    command: [swig, '-ruby', '-prefix', 'rtsstats::', '-I@CURRENT_SOURCE_DIR@', '-o', '@OUTPUT@', '@INPUT0@'],
  ),
  name_prefix: '',
  c_args: swig_c_args,
  include_directories: host_include,
  link_with: libhost,
  dependencies: [rtsstats_dep, ruby.partial_dependency(compile_args: true, includes: true)],
  install: true,
  install_dir: ruby_dirs[1] / 'rtsstats',
  install_rpath: library_rpath,
)
install_data('rtsstats.rb', install_dir: ruby_dirs[0])
