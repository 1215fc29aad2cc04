header_dir = (wheel ? package_dir / 'include' : get_option('includedir')) / 'rtsstats'

# The build uses and installs a fresh types.h, which precedes the committed one on the include path.
types_h = custom_target(
  output: 'types.h',
  command: generate,
  depend_files: generator_inputs,
  install: true,
  install_dir: header_dir,
  install_tag: 'devel',
)
# Not install_headers(), whose files meson-python cannot put in a package.
install_data(
  'record.h',
  'rtsstats.h',
  'table.h',
  'ticky.h',
  install_dir: header_dir,
  install_tag: 'devel',
)
