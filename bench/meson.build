benchmarks = [
  demo,
  executable('application', 'application.c', c_args: '-D_GNU_SOURCE', dependencies: [mpi_dep, threads_dep]),
  executable('tool-mpi-t', 'tool.c', dependencies: [mpi_dep, threads_dep]),
  executable('tool-mpit', 'tool.c', c_args: '-DTHROUGH_MPIT', dependencies: [mpit_dep, mpi_dep, threads_dep]),
  executable('provider-c', 'provider.c', dependencies: [mpit_dep, threads_dep]),
  executable('provider-cpp', 'provider.cpp', dependencies: [mpit_dep, threads_dep]),
  executable('registration', 'registration.c', dependencies: mpit_dep),
  executable('watching', 'watching.c', dependencies: mpit_mpi_dep),
  executable('large-world', 'large_world.cpp', dependencies: measurement_dep),
]
if mpifort.found()
  foreach name, flags : {'fortran-mpi': [], 'fortran-f08': ['-DF08']}
    benchmarks += custom_target(
      input: 'fortran.F90',
      output: name,
      command: [mpifort, '-O2', flags, '@INPUT@', '-o', '@OUTPUT@'],
      env: mpi_env,
    )
  endforeach
endif
alias_target('benchmarks', benchmarks)
