# How other projects find mpit: as a Meson subproject, with pkg-config and with CMake.
meson.override_dependency('mpit', mpit_dep)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  libmpit,
  name: 'mpit',
  description: 'The MPI tools interface: MPIT_* and the provider API',
  libraries_private: ['-lstdc++', '-lm'],
  extra_cflags: prefix_args,
  variables: {'mpi_t_dir': '${prefix}' / get_option('datadir') / 'mpit/api/mpi_t'},
)
if with_layer
  # As a string, the library brings none of its own dependencies into the file.
  pkgconfig.generate(
    name: 'mpit-loader',
    description: 'Performance variables, events and MPI_T_* for the MPI library of any mpicc',
    libraries: ['-L${libdir}', '-lmpit-mpi'],
    requires: 'mpit',
  )
endif
if with_layer and mpi_name != ''
  pkgconfig.generate(
    name: 'mpit-mpi',
    description: 'Performance variables, events and MPI_T_* for ' + mpi_name,
    libraries: ['-L${libdir}', '-lmpit-mpi'] + mpi_link_args,
    extra_cflags: '-I' + mpi_directories['includedir'],
    requires: 'mpit',
  )
endif

cmake_dir = get_option('libdir') / 'cmake' / 'mpit'
configure_file(
  input: 'mpitConfig.cmake.in',
  output: 'mpitConfig.cmake',
  configuration: {
    'libdir': get_option('prefix') / get_option('libdir'),
    'includedir': get_option('prefix') / get_option('includedir'),
    'flags': ';'.join(prefix_args),
    'mpi_link_args': with_layer ? ';'.join(mpi_link_args) : '',
    'mpi_includedir': with_layer ? mpi_directories['includedir'] : '',
  },
  install_dir: cmake_dir,
)
# Meson's own version file would need CMake at build time.
configure_file(
  input: 'mpitConfigVersion.cmake.in',
  output: 'mpitConfigVersion.cmake',
  configuration: {'version': meson.project_version()},
  install_dir: cmake_dir,
)
