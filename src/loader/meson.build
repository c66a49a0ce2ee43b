# It is loaded into every process of a job, shells and launchers too, and so needs only libc
# and libmpit. It brings libmpit for the tools and plugins that have no run path to it.
libmpit_mpi = shared_library('mpit-mpi',
  function_lists,
  'binding.cpp',
  'elf_module.cpp',
  'hooks.cpp',
  'imports.cpp',
  'installation.cpp',
  'loaded_modules.cpp',
  'stubs.cpp',
  include_directories: [public_headers, private_headers],
  link_with: libmpit,
  dependencies: [threads_dep, dependency('dl')],
  cpp_args: [
    '-DMPIT_DEFAULT_LIBRARY="@0@"'.format(default_mpi_library),
    '-fno-threadsafe-statics',
    '-fvisibility-inlines-hidden',
  ],
  gnu_symbol_visibility: 'hidden',
  override_options: [
    'b_asneeded=false', 'b_sanitize=none', 'cpp_eh=none', 'cpp_rtti=false', 'optimization=2',
  ],
  link_args: [
    '-Wl,--as-needed',  # for what follows libmpit
    '-nostdlib++',
    '-static-libgcc',
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,-z,now',
    '-Wl,-z,nodelete',
  ],
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)

mpit_mpi_dep = declare_dependency(link_with: libmpit_mpi, dependencies: [mpit_dep, mpi_dep])

# The loader looks for its adapters in "mpit", also where the tests run it uninstalled.
run_command('ln', '-sfn', '../adapter', meson.current_build_dir() / 'mpit', check: true)
