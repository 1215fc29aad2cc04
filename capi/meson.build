subdir('include/rtsstats')
public_include = include_directories('include')
private_include = include_directories('include', 'src')

strict = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wpedantic',
  '-Wshadow',
  '-Wvla',
)

tables = custom_target(
  output: ['descriptors.inc', 'ghc_constants.h', 'ghc_layouts.inc', 'go_layouts.inc', 'places.inc', 'tables.inc'],
  command: generate,
  depend_files: generator_inputs,
)

library_sources = files(
  'src/core/array.c',
  'src/core/delta.c',
  'src/core/descriptors.c',
  'src/core/distribution.c',
  'src/core/error.c',
  'src/core/index.c',
  'src/core/log.c',
  'src/core/pace.c',
  'src/core/stats.c',
  'src/core/texts.c',
  'src/linux/cgroup.c',
  'src/linux/descriptors.c',
  'src/linux/files.c',
  'src/linux/fork.c',
  'src/linux/listing.c',
  'src/linux/memory.c',
  'src/linux/permission.c',
  'src/linux/pids.c',
  'src/linux/process.c',
  'src/linux/procfs.c',
  'src/linux/shared.c',
  'src/linux/stop.c',
  'src/linux/thread.c',
  'src/linux/tracer.c',
  'src/linux/usage.c',
  'src/record/collect.c',
  'src/record/live.c',
  'src/record/publish.c',
  'src/record/recorder.c',
  'src/record/segment.c',
  'src/record/ticks.c',
  'src/record/times.c',
  'src/record/totals.c',
  'src/source/attach.c',
  'src/source/foresee.c',
  'src/source/observer.c',
  'src/source/open.c',
  'src/source/open_core.c',
  'src/source/open_file.c',
  'src/source/open_pid.c',
  'src/source/open_self.c',
  'src/source/pauses.c',
  'src/source/reader.c',
  'src/source/runtime.c',
  'src/source/source.c',
  'src/source/read_table.c',
  'src/table/frames.c',
  'src/table/paths.c',
  'src/table/profile.c',
  'src/table/read.c',
  'src/table/table.c',
  'src/ticky/eventlog_in.c',
  'src/ticky/eventlog_out.c',
  'src/ticky/file.c',
  'src/ticky/ghc.c',
  'src/ticky/ghc_globals.c',
  'src/ticky/model.c',
  'src/ticky/process.c',
  'src/ticky/report_in.c',
  'src/ticky/report_out.c',
  'src/ticky/row.c',
  'src/ticky/ticks_in.c',
)

model_sources = files(
  'src/runtimes/ghc/model.c',
  'src/runtimes/go/model.c',
  'src/runtimes/jvm/model.c',
  'src/source/model.c',
)
library_sources += model_sources

subdir('src/target')
subdir('src/runtimes/ghc')
subdir('src/runtimes/go')
subdir('src/runtimes/jvm')
subdir('src/runtimes/native')
subdir('src/runtimes/polyml')

# The Python package lists processes and checks for room with the same code, which is not exported.
listing_sources = files('src/linux/cgroup.c', 'src/linux/listing.c', 'src/linux/procfs.c')
# And it paces its looks at collectors with the same code, as it must lock each source for each.
pace_sources = files('src/core/pace.c')

# Libraries of their own before glibc 2.34.
libc_parts = [dependency('dl'), dependency('threads')]

librtsstats_static = static_library(
  'rtsstats',
  library_sources,
  types_h,
  tables,
  include_directories: private_include,
  c_args: strict,
  dependencies: libc_parts,
  gnu_symbol_visibility: 'hidden',
  install: true,
  kwargs: wheel ? {'install_dir': package_dir / 'lib'} : {},
)

symbol_map = meson.current_source_dir() / 'rtsstats.map'
librtsstats = shared_library(
  'rtsstats',
  link_whole: librtsstats_static,
  link_args: '-Wl,--version-script=' + symbol_map,
  link_depends: symbol_map,
  soversion: '1',
  install: true,
  # A wheel cannot hold the symbolic links that a full version brings.
  kwargs: wheel ? {'install_dir': package_dir} : {'version': '1.2.0'},
)

rtsstats_dep = declare_dependency(
  link_with: librtsstats,
  include_directories: public_include,
  sources: types_h,
)
meson.override_dependency('rtsstats', rtsstats_dep)

if not wheel
  import('pkgconfig').generate(
    librtsstats,
    libraries_private: libc_parts,
    description: 'GC statistics of GHC, Go, the JVM and other runtimes, behind one stable C ABI',
    variables: {
      'ghc_hook': '${datadir}/rtsstats/ghc-hook.c',
      'haskell': '${datadir}/rtsstats/haskell/rtsstats',
    },
  )
endif
install_data(
  'hook/ghc-hook.c',
  install_dir: wheel ? package_dir : get_option('datadir') / 'rtsstats',
  install_tag: 'devel',
)

subdir('src/report')
# Python builds the tables of a saved recording with these.
table_sources = [files('src/core/array.c', 'src/core/error.c', 'src/table/table.c'), tables]

# The formats and the findings are private to the command and the Python package.
libformat = static_library(
  'rtsstats-format',
  files(
    'src/format/cell.c',
    'src/format/condition.c',
    'src/format/csv.c',
    'src/format/destination.c',
    'src/format/gc.c',
    'src/format/gcstats.c',
    'src/format/isabelle.c',
    'src/format/json.c',
    'src/format/pprof.c',
    'src/format/print.c',
    'src/format/profile.c',
    'src/format/prometheus.c',
    'src/format/result.c',
    'src/format/row.c',
    'src/format/stacks_text.c',
  'src/format/summary.c',
    'src/format/sample_text.c',
    'src/format/tables_data.c',
    'src/format/tables_text.c',
    'src/format/text.c',
    'src/format/ticky/diff.c',
    'src/format/ticky/groups.c',
    'src/format/ticky/names.c',
    'src/format/ticky/show.c',
  ),
  report_sources,
  gcstats_rows,
  custom_target(output: 'metrics.inc', command: generate, depend_files: generator_inputs),
  types_h,
  include_directories: private_include,
  c_args: strict,
  gnu_symbol_visibility: 'hidden',
)

command_sources = files(
  'cli/censuses.c',
  'cli/command.c',
  'cli/commands/fields.c',
  'cli/commands/get.c',
  'cli/commands/heap.c',
  'cli/commands/pauses.c',
  'cli/commands/profile.c',
  'cli/commands/ps.c',
  'cli/commands/python.c',
  'cli/commands/report.c',
  'cli/commands/run.c',
  'cli/commands/stacks.c',
  'cli/commands/threads.c',
  'cli/commands/ticky.c',
  'cli/commands/top.c',
  'cli/commands/watch.c',
  'cli/interval.c',
  'cli/launch.c',
  'cli/main.c',
  'cli/messages.c',
  'cli/options.c',
  'cli/output.c',
  'cli/python.c',
  'cli/report/capture.c',
  'cli/run/family.c',
  'cli/run/report.c',
  'cli/run/reporter.c',
  'cli/run/restart.c',
  'cli/run/results.c',
  'cli/run/roles.c',
  'cli/run/signals.c',
  'cli/run/tracer.c',
  'cli/run/verdict.c',
  'cli/run/witness.c',
  'cli/samples.c',
  'cli/source.c',
  'cli/startup.c',
  'cli/table_writer.c',
  'cli/ticker.c',
  'cli/top/detail.c',
  'cli/top/fleet.c',
  'cli/top/list.c',
  'cli/top/screen.c',
  'cli/top/terminal.c',
  'cli/top/watched.c',
) + [types_h]
command_options = {
  'include_directories': [private_include, include_directories('cli')],
  'c_args': strict + ['-DRTSSI_VERSION="@0@"'.format(meson.project_version())],
  'link_with': [libformat, librtsstats_static],
  'dependencies': libc_parts,
}
executable('rtsstats', command_sources, kwargs: command_options, install: true)

# A wheel has no place for man pages, and its place for data is the prefix itself.
share_dir = wheel ? get_option('datadir') / 'share' : get_option('datadir')
man_dir = wheel ? share_dir / 'man' : get_option('mandir')
install_data(
  'cli/completion.bash',
  rename: 'rtsstats',
  install_dir: share_dir / 'bash-completion/completions',
)
install_data('../docs/rtsstats.1', install_dir: man_dir / 'man1')

executable(
  'rtsstats-static',
  command_sources,
  kwargs: command_options,
  link_args: '-static',
  build_by_default: false,
)
