# These need an mpi.h, so the layer or an MPI library that embeds mpit compiles them.
mpi_t_constants_source = files('constants.c')
mpi_t_sources = mpi_t_constants_source + files(
  'categories.c',
  'events.c',
  'info.c',
  'lifecycle.c',
  'resources.c',
  'variables.c',
)

install_data(mpi_t_sources, 'binding.h', install_dir: get_option('datadir') / 'mpit/api/mpi_t')

# For an MPI library that has mpit as a subproject.
mpit_mpi_t_dep = declare_dependency(sources: mpi_t_sources, dependencies: mpit_dep)
meson.override_dependency('mpit-mpi-t', mpit_mpi_t_dep)
