! The self_message of application.c, from Fortran: through mpi_f08 with -DF08, else through mpi.
program fortran
#ifdef F08
  use mpi_f08
  implicit none
  type(MPI_Request) :: receive
  character(*), parameter :: name = 'self_message_mpi_f08'
#else
  use mpi
  implicit none
  integer :: receive
  character(*), parameter :: name = 'self_message_use_mpi'
#endif
  integer, parameter :: rounds = 60, repeats = 2000
  integer :: round, i, error
  double precision :: outgoing = 1, incoming, start, best = huge(1d0)

  call MPI_Init(error)
  do round = 1, rounds
    start = MPI_Wtime()
    do i = 1, repeats
      call MPI_Irecv(incoming, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, receive, error)
      call MPI_Send(outgoing, 1, MPI_DOUBLE_PRECISION, 0, 0, MPI_COMM_WORLD, error)
      call MPI_Wait(receive, MPI_STATUS_IGNORE, error)
    end do
    best = min(best, MPI_Wtime() - start)
  end do
  print '(a, 1x, f0.3)', name, best * 1d9 / repeats
  call MPI_Finalize(error)
end program
