test('tune', executable('tune_test', 'tune_test.cpp',
  dependencies: [command_dep, catch_main_dep], override_options: test_options))

# CONTRIBUTING.md says how to run it.
if has_libfuzzer
  executable('fuzz-config', 'config_fuzzer.cpp', config_reader_sources,
    include_directories: command_headers,
    override_options: ['optimization=1'],
    kwargs: fuzzer,
  )
endif
