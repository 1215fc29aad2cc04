subdir('haskell')

hosts = []
foreach host : ['lua', 'ruby', 'java']
  if find_program('swig', required: get_option(host)).found()
    hosts += host
  endif
endforeach
if hosts.length() == 0
  subdir_done()
endif

swig = find_program('swig')
swig_inputs = files('rtsstats.i', 'host.h')
host_include = include_directories('.')
libhost = static_library(
  'host',
  'host.c',
  types_h,
  gcstats_rows,
  table_options,
  include_directories: public_include,
  c_args: strict,
  gnu_symbol_visibility: 'hidden',
)
# SWIG's output is not ours to keep free of warnings.
swig_c_args = ['-w']
library_rpath = get_option('prefix') / get_option('libdir')

foreach host : hosts
  subdir(host)
endforeach
