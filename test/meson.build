test_headers = include_directories('.')

# Catch2 with its runner but no main(), for tests that set up MPI first.
catch_runner_dep = declare_dependency(
  link_with: static_library('catch-runner', 'support/catch_runner.cpp',
    dependencies: catch2_dep, override_options: ['optimization=0', 'debug=false']),
  include_directories: test_headers,
  dependencies: catch2_dep,
)
catch_main_dep = declare_dependency(
  sources: files('support/catch_main.cpp'),
  dependencies: catch_runner_dep,
)

# Test code is not what is being timed, and builds several times faster this way.
test_options = ['optimization=0', 'debug=false']

has_libfuzzer = meson.get_compiler('cpp').get_id() == 'clang'
fuzz_flags = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
fuzzer = {'cpp_args': fuzz_flags, 'link_args': fuzz_flags, 'build_by_default': false}

# What conftest.py needs to know of this build.
mpi_settings = {
  'name': mpi_name,
  'version': mpi_version,
  'mpiexec': ' '.join(mpiexec),
  'mpicc': mpicc.full_path(),
  'mpifort': mpifort.found() ? mpifort.full_path() : '',
  'prefix': get_option('prefix'),
  'libdir': get_option('libdir'),
  'sanitize': get_option('b_sanitize'),
}
settings = ['[mpi]']
foreach name, value : mpi_settings
  settings += name + '=' + value
endforeach
settings += '[environment]'
foreach name, value : mpi_env
  settings += name + '=' + value
endforeach
configure_file(output: 'build.ini', command: ['echo', '\n'.join(settings)], capture: true)

subdir('core')
subdir('standard')
subdir('measurement')
subdir('adapter')
subdir('run')
subdir('report')
