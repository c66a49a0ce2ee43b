module solver
  use BINDING
contains
  subroutine share()
    integer :: number = 0, error
    call MPI_Bcast(number, 1, MPI_INTEGER, 0, MPI_COMM_WORLD, error)
  end subroutine
end module

program sites
  use solver
  integer :: error
  call MPI_Init(error)
  call exchange()
  call share()
  call MPI_Finalize(error)
contains
  subroutine exchange()
    call MPI_Barrier(MPI_COMM_WORLD, error)
  end subroutine
end program
