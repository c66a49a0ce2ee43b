# No MPI library takes part.
test('measurement', executable('measurement-test',
  'hooks_test.cpp', 'members_test.cpp', 'objects_test.cpp', 'topology_test.cpp',
  cpp_args: '-Wno-missing-field-initializers',
  dependencies: [catch_main_dep, measurement_dep],
  override_options: test_options,
))

if get_option('b_sanitize') == 'thread'
  test('TSan reports a counter that is updated without the lock',
    executable('unlocked-counter', 'unlocked_counter.cpp', dependencies: measurement_dep),
    should_fail: true,
  )
endif
