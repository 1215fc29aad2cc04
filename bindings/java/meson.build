javac = find_program('javac', required: get_option('java'))
if not javac.found()
  subdir_done()
endif
jdk = run_command(python, '-c', 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).resolve().parents[1])', javac, check: true).stdout().strip()

wrapped = custom_target(
  input: [swig_inputs, 'host.i'],
  output: ['wrap.c', 'Core.java', 'CoreJNI.java'],
  command: [swig, '-java', '-package', 'rtsstats', '-module', 'Core', '-I@CURRENT_SOURCE_DIR@', '-outdir', '@OUTDIR@', '-o', '@OUTPUT0@', '@INPUT0@'],
)

# It has the whole of librtsstats inside, so that the jar needs nothing else.
native = shared_module(
  'rtsstats-java',
  wrapped[0],
  types_h,
  c_args: swig_c_args + ['-I' + jdk / 'include', '-I' + jdk / 'include/linux'],
  include_directories: [host_include, public_include],
  link_with: [libhost, librtsstats_static],
  link_args: '-Wl,--exclude-libs,ALL',
)

custom_target(
  input: [
    native,
    wrapped,
    custom_target(output: ['Fields.java', 'GcDetails.java'], command: generate, depend_files: generator_inputs),
    'rtsstats/Field.java',
    'rtsstats/Handle.java',
    'rtsstats/NativeLibrary.java',
    'rtsstats/Options.java',
    'rtsstats/Recorder.java',
    'rtsstats/Rtsstats.java',
    'rtsstats/RtsstatsException.java',
    'rtsstats/Source.java',
    'rtsstats/Stats.java',
    'rtsstats/Table.java',
    'rtsstats/View.java',
  ],
  output: 'rtsstats.jar',
  command: [python, files('make_jar.py'), javac, '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'java',
)
