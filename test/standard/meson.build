subject_source = files('subject.c')
conformance_sources = subject_source + files(
  'events_test.cpp',
  'main.cpp',
  'misuse_test.cpp',
  'variables_test.cpp',
)
conformance_args = [
  '-DPUBLIC_HEADERS="@0@"'.format(meson.project_source_root() / 'include'),
  '-DMPICH_SKIP_MPICXX', '-DOMPI_SKIP_MPICXX',
]

# The same conformance tests run on the MPI library under mpit, and on a library that embeds mpit.
test('standard API on the MPI library', launcher,
  args: launch_options + ['-n', '1', executable('standard-on-mpi',
    conformance_sources, '../adapter/library_variables_test.cpp',
    cpp_args: conformance_args,
    dependencies: [mpit_mpi_dep, catch_runner_dep, threads_dep, dependency('dl')],
    override_options: test_options,
  )],
  depends: adapters[mpi_name], env: mpi_env, suite: 'mpi', timeout: 120,
)
test('standard API on tinympi', executable('standard-on-tinympi',
  conformance_sources, 'tinympi_test.cpp',
  cpp_args: conformance_args,
  dependencies: [tinympi_dep, catch_runner_dep, threads_dep],
  override_options: test_options,
), timeout: 120)
test('events without memory', executable('events-without-memory',
  'allocation_test.cpp', 'main.cpp', subject_source, allocation_failure_source,
  dependencies: [tinympi_dep, catch_runner_dep, threads_dep, dependency('dl')],
  override_options: test_options,
))
