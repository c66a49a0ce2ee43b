symbol_prefix = get_option('symbol_prefix')
prefix_args = []
prefix_headers = []
if symbol_prefix != ''
  subdir('prefix')
endif

version_script = configure_file(
  input: 'libmpit.map.in',
  output: 'libmpit.map',
  configuration: {'PREFIX': symbol_prefix},
)
cpp_compiler = meson.get_compiler('cpp')
speed_args = cpp_compiler.get_supported_arguments('-fno-semantic-interposition', '-fno-plt')
# Binding a symbol lazily is not async-signal-safe, and threads outlive a dlclose.
safety_args = ['-Wl,-z,now', '-Wl,-z,nodelete']

libmpit = shared_library(
  'mpit',
  core_sources,
  files('backend.cpp', 'events.cpp', 'mpit.cpp', 'provider.cpp'),
  version: meson.project_version(),
  include_directories: [public_headers, private_headers, prefix_headers],
  dependencies: threads_dep,
  cpp_args: speed_args + prefix_args,
  link_args: ['-Wl,--version-script=' + meson.current_build_dir() / 'libmpit.map', safety_args, static_runtime_link_args],
  link_depends: version_script,
  install: true,
)

# A sanitized build leaves the C++ runtime to the final link.
runtime_archives = static_runtime_link_args.length() > 0 ? ['-l:libstdc++.a', '-lgcc_eh'] : []
libmpit_static = custom_target(
  input: libmpit.extract_all_objects(recursive: false),
  output: 'libmpit.a',
  command: [find_program('prelink.sh'), '@OUTPUT@', cpp_compiler.cmd_array(), '@INPUT@', runtime_archives],
  install: true,
  install_dir: get_option('libdir'),
)

# Meson's default_library chooses, so that an embedder can ask for the static library.
is_static = get_option('default_library') == 'static'
mpit_dep = declare_dependency(
  link_with: is_static ? libmpit_static : libmpit,
  link_args: is_static ? safety_args : [],
  include_directories: [public_headers, prefix_headers],
  compile_args: prefix_args,
)

subdir('mpi_t')
