demo = executable('heat', 'heat.c', dependencies: mpi_dep)
