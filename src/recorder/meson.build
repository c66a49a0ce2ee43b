without_mpi_cxx = ['-DMPICH_SKIP_MPICXX', '-DOMPI_SKIP_MPICXX']


# The command's probe reads variables too.
record_variable = static_library('record-variable', 'variable.cpp',
  include_directories: [public_headers, private_headers], pic: true)

shared_library('mpit-record',
  'communicators.cpp',
  'history.cpp',
  'job_identity.cpp',
  'library_variables.cpp',
  'modules.cpp',
  'post_mortem_process.cpp',
  'provider_variables.cpp',
  'recorder.cpp',
  'samples.cpp',
  'settings.cpp',
  'snapshot_values.cpp',
  'snapshot_writer.cpp',
  'tables.cpp',
  'text_utilities.cpp',
  'threads.cpp',
  'tool.cpp',
  'worker.cpp',
  include_directories: private_headers,
  link_with: [record_variable, format_writer],
  dependencies: [mpit_dep, threads_dep],
  # The post-mortem process must not enter the dynamic linker for lazy binding.
  link_args: static_runtime_link_args + [
    '-Wl,-z,now', '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  install: true,
  install_dir: private_libdir,
  install_rpath: '$ORIGIN/..',
)
