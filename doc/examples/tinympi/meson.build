# mpit_mpi_t_dep brings libmpit and the sources of MPI_T_*, which are compiled against this mpi.h.
tinympi_headers = include_directories('.')
tinympi = shared_library('tinympi', 'tinympi.c', 'info.c',
  include_directories: tinympi_headers, dependencies: mpit_mpi_t_dep)
tinympi_dep = declare_dependency(
  link_with: tinympi, include_directories: tinympi_headers, dependencies: mpit_dep)
