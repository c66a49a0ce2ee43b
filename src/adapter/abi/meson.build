# Finds the MPI libraries. pkg-config is asked for each by name, since plain `mpicc` and
# dependency('mpi') follow whichever was installed last.
fs = import('fs')
requested_abis = get_option('adapters')
mpi_packages = {}
library_directories = {}
foreach abi, package_name : {'mpich': 'mpich', 'openmpi': 'ompi-c'}
  is_required = get_option('mpi') == abi or requested_abis == [abi]
  package = dependency(package_name, method: 'pkg-config', include_type: 'system', required: is_required)
  if package.found() and (is_required or abi in requested_abis)
    mpi_packages += {abi: package}
    library_directories += {abi: package.get_variable('libdir')}
  endif
endforeach

# The standard ABI needs no library, since its header is here.
adapter_abis = mpi_packages.keys() + ('standard' in requested_abis ? ['standard'] : [])

# The default library serves `pkg-config mpit-mpi`, the tests, and `mpit list` without a command.
mpi_name = get_option('mpi') == 'auto' ? mpi_packages.keys().get(0, '') : get_option('mpi')
mpi_directories = {'includedir': ''}
mpi_link_args = []
mpi_rpath = []
mpi_dep = disabler()
if mpi_name != ''
  mpi_headers = mpi_packages[mpi_name].partial_dependency(compile_args: true, includes: true)
  foreach name : ['prefix', 'libdir', 'includedir']
    mpi_directories += {name: mpi_packages[mpi_name].get_variable(name)}
  endforeach
  mpi_prefix = get_option('mpi_prefix')
  if mpi_prefix != ''
    mpi_directories = {'prefix': mpi_prefix, 'libdir': mpi_prefix / 'lib', 'includedir': mpi_prefix / 'include'}
    mpi_headers = declare_dependency(compile_args: ['-isystem', mpi_directories['includedir']])
    library_directories += {mpi_name: mpi_directories['libdir']}
  endif

  # MPICH's own flags also name each library that it uses, which need not be installed for linking.
  mpi_libdir = mpi_directories['libdir']
  mpi_link_args = ['-L' + mpi_libdir, fs.exists(mpi_libdir / 'lib' + mpi_name + '.so') ? '-l' + mpi_name : '-lmpi']
  if not mpi_libdir.startswith('/usr/lib/')
    mpi_rpath = [mpi_libdir]
    mpi_link_args += ['-Wl,-rpath,' + mpi_libdir, '-Wl,--allow-shlib-undefined']
  endif
  mpi_dep = declare_dependency(
    dependencies: mpi_headers,
    compile_args: ['-DMPICH_SKIP_MPICXX', '-DOMPI_SKIP_MPICXX'],
    link_args: mpi_link_args,
  )
endif

# Debian keeps Open MPI's library two directories above the link to it.
known_mpi_libraries = {}
foreach abi, directory : library_directories
  foreach file : {'mpich': ['libmpich.so.12', 'libmpi.so.12'], 'openmpi': ['libmpi.so.40', '../../libmpi.so.40']}[abi]
    if abi not in known_mpi_libraries and fs.exists(directory / file)
      known_mpi_libraries += {abi: directory / file}
    endif
  endforeach
endforeach
default_mpi_library = known_mpi_libraries.get(mpi_name, '')

# For each ABI, the headers that its adapter is compiled with.
abi_deps = {}
foreach abi : adapter_abis
  package = mpi_packages.get(abi, declare_dependency())
  header_directory = abi in mpi_packages ? package.get_variable('includedir') : meson.current_source_dir() / abi
  abi_deps += {abi: declare_dependency(
    sources: configure_file(
      input: 'list_handles.py',
      output: abi + '_handles.h',
      command: [python, '@INPUT@', meson.get_compiler('c').cmd_array(), '-isystem', header_directory],
      capture: true,
    ),
    include_directories: ['.', abi],
    dependencies: package.partial_dependency(compile_args: true, includes: true),
  )}
endforeach
