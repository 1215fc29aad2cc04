gcstats_h = custom_target(
  output: 'gcstats.h',
  command: generate,
  depend_files: generator_inputs,
  install: true,
  install_dir: header_dir,
  install_tag: 'devel',
)
