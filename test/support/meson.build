# How to build and run programs with the default MPI library.
assert(mpi_name != '', 'the tests need MPICH or Open MPI')
launch_options = {'mpich': [], 'openmpi': ['--oversubscribe']}[mpi_name]
mpi_env = {
  'mpich': {'MPICH_CC': 'cc', 'MPICH_CXX': 'c++', 'UCX_TLS': 'self,sm'},
  'openmpi': {
    'OMPI_CC': 'cc',
    'OMPI_CXX': 'c++',
    'OMPI_MCA_pml': 'ob1',
    'OMPI_MCA_btl': 'self,vader',
    'OMPI_MCA_osc': '^ucx',
    'OMPI_ALLOW_RUN_AS_ROOT': '1',
    'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  },
}[mpi_name]
foreach directory : mpi_rpath
  # Unlike Open MPI's wrapper, MPICH's need not tell a program where its library is.
  mpi_env += {'MPICH_CC': 'cc -Wl,-rpath,' + directory}
endforeach

# Its programs lie beside its libraries (Fedora) or under its prefix; Debian adds a suffix.
mpi_programs = {}
foreach name : ['mpiexec', 'mpicc', 'mpifort']
  paths = []
  foreach directory : [mpi_libdir / '..', mpi_directories['prefix']]
    paths += [directory / 'bin' / name + '.' + mpi_name, directory / 'bin' / name]
  endforeach
  mpi_programs += {name: find_program(paths, required: name != 'mpifort')}
endforeach
launcher = mpi_programs['mpiexec']
mpiexec = [launcher.full_path()] + launch_options
mpicc = mpi_programs['mpicc']
mpifort = mpi_programs['mpifort']

# Not from mpi.h, which may be that of an older library.
mpi_version = run_command(python, '-c', 'import re, sys; print(re.search(r"\\d[\\d.]+", sys.argv[1])[0])',
  run_command(launcher, '--version', check: true).stdout(), check: true).stdout().strip()
