subdir('c')
install_subdir(
  'haskell',
  install_dir: haskell_dir / 'rtsstats-gcstats',
  strip_directory: true,
  exclude_directories: 'dist-newstyle',
  install_tag: 'devel',
)
