command_headers = [include_directories('.'), private_headers]
cli11_dep = dependency('CLI11', include_type: 'system')
command_deps = [
  threads_dep,
  xxhash_dep,
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('simdjson', version: '>=3.0', include_type: 'system'),
]

subdir('export')

# The fuzzers compile these lists again, with instrumentation.
string_sources = files('text/format.cpp', 'text/strings.cpp')
config_reader_sources = string_sources + files('launch/config.cpp')
report_sources = [page_files] + string_sources + format_reader_sources + files(
  '../src/support/json_writer.cpp',
  'analysis/dwarf_tree.cpp',
  'analysis/findings/findings.cpp',
  'analysis/findings/hints.cpp',
  'analysis/findings/imbalance.cpp',
  'analysis/findings/lateness.cpp',
  'analysis/findings/leaks.cpp',
  'analysis/findings/overhead.cpp',
  'analysis/findings/placement.cpp',
  'analysis/findings/wait_model.cpp',
  'analysis/job_builder.cpp',
  'analysis/module_file.cpp',
  'analysis/notes.cpp',
  'analysis/overview.cpp',
  'analysis/read_record.cpp',
  'analysis/record.cpp',
  'analysis/samples.cpp',
  'analysis/symbolizer.cpp',
  'analysis/time_grid.cpp',
  'export/html.cpp',
  'export/json.cpp',
  'export/perfetto.cpp',
  'export/summary.cpp',
  'export/table.cpp',
  'export/views.cpp',
  'text/numbers.cpp',
  'text/terminal.cpp',
)

command_sources = report_sources + files(
  '../src/recorder/text_utilities.cpp',
  'cli/catalog_output.cpp',
  'cli/diff.cpp',
  'cli/list.cpp',
  'cli/report.cpp',
  'cli/run.cpp',
  'cli/top.cpp',
  'cli/tune.cpp',
  'launch/background.cpp',
  'launch/catalog.cpp',
  'launch/child_process.cpp',
  'launch/config.cpp',
  'launch/environment.cpp',
  'launch/foreground.cpp',
  'launch/job_environment.cpp',
  'launch/launchers.cpp',
  'launch/library_quirks.cpp',
  'launch/mpi_library.cpp',
  'launch/program.cpp',
  'launch/run_file.cpp',
  'launch/settings.cpp',
  'launch/shared_directory.cpp',
  'launch/tuning/experiment.cpp',
  'launch/tuning/output_model.cpp',
  'launch/tuning/parameters.cpp',
  'launch/tuning/statistics.cpp',
  'launch/tuning/trial_runner.cpp',
  'launch/tuning/tuned_config.cpp',
  'text/progress.cpp',
)

mpi_libraries = []
foreach name, path : known_mpi_libraries
  entry = ['{"@0@","@1@"}'.format(name, path)]
  mpi_libraries = path == default_mpi_library ? entry + mpi_libraries : mpi_libraries + entry
endforeach

# Only the relative path between the two directories is used, so the prefix is relocatable.
installation = static_library('installation', 'launch/installation.cpp',
  include_directories: command_headers,
  cpp_args: [
    '-DMPIT_BINDIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
    '-DMPIT_LIBDIR="@0@"'.format(get_option('prefix') / get_option('libdir')),
    '-DMPIT_MPI_LIBRARIES=' + ','.join(mpi_libraries),
    '-DMPIT_LAYER_FILE="@0@"'.format(import('fs').name(libmpit_mpi.full_path())),
  ],
)

command_dep = declare_dependency(
  link_with: static_library('command', command_sources,
    include_directories: command_headers, dependencies: command_deps,
    link_with: [installation, format_writer]),
  include_directories: command_headers,
  dependencies: command_deps,
)

mpit_command = executable('mpit', 'cli/main.cpp',
  dependencies: [command_dep, cli11_dep],
  override_options: ['optimization=0', 'debug=false'],
  link_args: static_runtime_link_args,
  install: true,
)
install_man('mpit.1')

executable('probe', 'launch/probe.cpp', '../src/support/json_writer.cpp',
  include_directories: private_headers,
  link_with: [record_variable, libmpit_mpi],
  override_options: ['b_asneeded=false'],  # It reaches the loader only through dlsym.
  dependencies: [mpit_dep, dependency('dl')],
  link_args: static_runtime_link_args,
  install: true,
  install_dir: private_libdir,
  install_rpath: '$ORIGIN/..',
)

helper_options = {
  'install': true,
  'install_dir': private_libdir,
  'override_options': ['b_sanitize=none'],
}
executable('signal-monitor', 'launch/signal_monitor.c', kwargs: helper_options)
shared_module('import-environment', 'launch/import_environment.c', kwargs: helper_options)
