project(
  'mpit', 'c', 'cpp',
  version: '0.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>=1.0',
  default_options: [
    'buildtype=debugoptimized',
    'warning_level=2',
    'pkgconfig.relocatable=true',
  ],
)

foreach language : ['c', 'cpp']
  compiler = meson.get_compiler(language)
  minimum_version = {'gcc': '16', 'clang': '22'}.get(compiler.get_id(), '')
  if minimum_version == '' or compiler.version().version_compare('<' + minimum_version)
    error('mpit needs GCC 16 or clang 22, found', compiler.get_id(), compiler.version())
  endif
endforeach

# Meson 1.0 has no c_std or cpp_std value for these.
add_project_arguments('-std=gnu23', language: 'c')
add_project_arguments('-std=c++23', language: 'cpp')
add_project_arguments('-DMPIT_VERSION="@0@"'.format(meson.project_version()), language: ['c', 'cpp'])

# Each part needs the one before it. A subproject gets libmpit alone, which needs only a compiler.
with_layer = get_option('layer').disable_auto_if(meson.is_subproject()).allowed()
with_command = get_option('command').require(with_layer, error_message: 'it needs the layer').allowed()
catch2_dep = dependency(
  'catch2',
  required: get_option('tests').require(with_command, error_message: 'they need the command'),
  include_type: 'system',
)
with_tests = catch2_dep.found()

# Installed binaries contain their C++ runtime, so that a job's own is neither needed nor replaced.
# The sanitizers' runtimes need the shared one.
static_runtime_link_args = []
if get_option('b_sanitize') == 'none'
  static_runtime_link_args = ['-static-libstdc++', '-static-libgcc', '-Wl,--gc-sections']
endif

threads_dep = dependency('threads')
if with_layer
  python = find_program('python3')
endif

subdir('include')
subdir('src')
subdir('packaging')
if with_command
  subdir('mpit')
endif
if with_tests
  subdir('test/support')
  subdir('doc')
  subdir('doc/examples/demo')
  subdir('doc/examples/tinympi')
  subdir('test')
  subdir('bench')
endif

summary({
  'adapters': with_layer ? adapter_abis : false,
  'default MPI library': with_layer ? default_mpi_library : false,
  'command': with_command,
  'tests': with_tests,
}, bool_yn: true)
