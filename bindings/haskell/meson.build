# The package is installed as source. As with types.h, its generated files are made afresh.
generated = ['Codes.hsc', 'Fields.hsc', 'Options.hsc']
custom_target(
  output: generated,
  command: generate,
  depend_files: generator_inputs,
  install: true,
  install_dir: haskell_dir / 'rtsstats/src/Rtsstats',
  install_tag: 'devel',
)
left_out = ['meson.build']
foreach name : generated
  left_out += 'src/Rtsstats' / name
endforeach
install_subdir(
  '../haskell',
  install_dir: haskell_dir / 'rtsstats',
  strip_directory: true,
  exclude_files: left_out,
  exclude_directories: 'dist-newstyle',
  install_tag: 'devel',
)
