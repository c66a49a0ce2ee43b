! A thread whose only MPI call is an mpi_f08 one with a buffer.
program second_thread
  use mpi_f08
  use omp_lib
  integer :: level, data(3) = 0

  call MPI_Init_thread(MPI_THREAD_SERIALIZED, level)
  !$omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) call MPI_Bcast(data, 3, MPI_INTEGER, 0, MPI_COMM_WORLD)
  !$omp end parallel
  call MPI_Finalize()
end program
