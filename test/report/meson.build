report_tests = executable('report-tests',
  'format_test.cpp', 'reader_test.cpp', 'text_test.cpp', 'fuzz_record.cpp',
  cpp_args: '-DSOURCE_DIRECTORY="@0@"'.format(meson.current_source_dir()),
  dependencies: [catch_main_dep, command_dep],
  override_options: test_options,
)

# For the tests in Python, which run after this one.
generator = executable('generate-record', 'generate_record.cpp', dependencies: command_dep,
  override_options: test_options)
test('report', report_tests, depends: generator, suite: 'command', timeout: 600)

# CONTRIBUTING.md says how to run it.
if has_libfuzzer
  executable('fuzz-record', 'fuzz_record.cpp', report_sources, format_writer_sources,
    include_directories: command_headers,
    dependencies: command_deps,
    override_options: ['optimization=1'],
    kwargs: fuzzer,
  )
endif
