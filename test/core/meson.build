dl_dep = dependency('dl')

plugin = shared_module('plugin', 'plugin.cpp',
  dependencies: mpit_dep, cpp_args: '-std=c++17', override_options: ['cpp_eh=none', 'cpp_rtti=false'])

test('core', executable('core_test',
    'concurrency_test.cpp',
    'description_test.cpp',
    'events_test.cpp',
    'misuse_test.cpp',
    'model_test.cpp',
    'provider_test.cpp',
    'resources_test.cpp',
    'variables_test.cpp',
    cpp_args: [
      '-DPLUGIN_PATH="@0@"'.format(plugin.full_path()),
      '-DLIBRARY_PATH="@0@"'.format(libmpit.full_path()),
      '-DEVENTS_HEADER="@0@"'.format(meson.project_source_root() / 'include/mpit/events.h'),
    ],
    include_directories: private_headers,
    dependencies: [catch_main_dep, mpit_dep, threads_dep, dl_dep],
    override_options: test_options,
  ),
  depends: plugin,
  is_parallel: false,
  timeout: 300,
)

test('core from its first thread', executable('bias_test', 'bias_test.cpp',
  include_directories: private_headers,
  dependencies: [catch_main_dep, mpit_dep, threads_dep],
  override_options: test_options,
), is_parallel: false, timeout: 120)

allocation_failure_source = files('allocation_failure.cpp')
test('core without memory', executable('allocation_test', 'allocation_test.cpp', allocation_failure_source,
  dependencies: [catch_main_dep, mpit_dep, threads_dep, dl_dep],
  override_options: test_options,
))

foreach name, library : {'shared': libmpit, 'static': libmpit_static}
  test('core from C, ' + name, executable('c_caller_' + name, 'c_caller.c',
      link_with: library,
      dependencies: mpit_dep.partial_dependency(includes: true, compile_args: true),
      c_args: '-std=c99',
      link_language: get_option('b_sanitize') == 'none' ? 'c' : 'cpp',
      override_options: ['warning_level=3'],
    ),
    env: {'NET_RETRIES': '4'},
  )
endforeach

# CONTRIBUTING.md says how to run it. It is built with the core's sources, for their coverage.
if has_libfuzzer
  executable('fuzz-environment', 'environment_fuzzer.cpp', core_sources,
    include_directories: [public_headers, private_headers],
    kwargs: fuzzer,
  )
endif
