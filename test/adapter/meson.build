# Each tag runs on that many ranks.
mpi_tests = {
  'adapter-test': {
    'sources': ['access_test.cpp', 'collectives_test.cpp', 'messages_test.cpp', 'objects_test.cpp'],
    'ranks_by_tag': {'1': '1', '2': '2', '4': '4', 'threads': '1'},
  },
}
# The sanitizers replace malloc too, and do not support a fork beside another thread.
if get_option('b_sanitize') == 'none'
  mpi_tests += {
    'adapter-test': mpi_tests['adapter-test'] + {
      'ranks_by_tag': mpi_tests['adapter-test']['ranks_by_tag'] + {'fork': '1'},
    },
    'adapter-allocation-test': {
      'sources': ['allocation_test.cpp', allocation_failure_source],
      'ranks_by_tag': {'allocation': '1'},
    },
  }
endif

foreach name, program : mpi_tests
  tests = executable(name, 'main.cpp', program['sources'],
    dependencies: [mpit_mpi_dep, catch_runner_dep, threads_dep],
    cpp_args: '-Wno-deprecated-declarations',
    override_options: test_options,
  )
  foreach tag, rank_count : program['ranks_by_tag']
    test('adapter [@0@]'.format(tag), launcher,
      args: launch_options + ['-n', rank_count, tests.full_path(), '[@0@]'.format(tag)],
      depends: [tests, adapters[mpi_name]],
      env: mpi_env, suite: 'mpi', is_parallel: false, timeout: 120,
      workdir: meson.current_build_dir(),
    )
  endforeach
endforeach

# It is compiled with the adapter's headers, which may be older than the library's.
test('importer', launcher,
  args: launch_options + ['-n', '1', executable('importer-test',
    'importer_test.cpp', 'fake_library.cpp', '../standard/main.cpp', subject_source, function_lists,
    objects: adapters[mpi_name].extract_objects(importer_sources + mpi_t_constants_source),
    link_with: [adapter_parsers, libmpit_mpi],
    link_args: mpi_link_args,
    include_directories: private_headers,
    dependencies: [abi_deps[mpi_name], mpit_dep, catch_runner_dep, threads_dep, dependency('dl')],
    override_options: test_options,
  )],
  depends: adapters[mpi_name], env: mpi_env, timeout: 120,
)

test('parsers', executable('parsers-test', 'parsers_test.cpp',
  link_with: adapter_parsers,
  include_directories: private_headers,
  dependencies: catch_main_dep,
  override_options: test_options,
))

# CONTRIBUTING.md says how to run it.
if has_libfuzzer
  executable('fuzz-choices', 'choices_fuzzer.cpp', choices_source,
    include_directories: private_headers,
    kwargs: fuzzer,
  )
endif
