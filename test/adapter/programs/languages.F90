! What languages.c does, through the binding that -DMPIF_H, -DUSE_MPI or -DMPI_F08 names.
#ifdef MPI_F08
#define HANDLE(kind) type(kind)
#else
#define HANDLE(kind) integer
#endif

module binding
#if defined(MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#else
  include 'mpif.h'
#endif
contains
  subroutine on_delete(comm, keyval, value, state, error)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, error
    integer(MPI_ADDRESS_KIND) :: value, state
    call MPI_Barrier(MPI_COMM_SELF, error)
  end subroutine
end module

program languages
  use binding
  implicit none
  integer :: rank, keyval, mine(10), theirs(20), i, round, e
  integer(MPI_ADDRESS_KIND) :: nothing = 0
  HANDLE(MPI_Comm) :: comm
  HANDLE(MPI_Datatype) :: pair
  HANDLE(MPI_Request) :: request

  call MPI_Init(e)
  call MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, keyval, nothing, e)
  call MPI_Comm_set_attr(MPI_COMM_SELF, keyval, nothing, e)
  call MPI_Comm_dup(MPI_COMM_WORLD, comm, e)
  call MPI_Comm_rank(comm, rank, e)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair, e)
  call MPI_Type_commit(pair, e)
  mine = [(rank + i, i = 1, 10)]

  do round = 1, 3
    call MPI_Irecv(theirs, 10, pair, MPI_ANY_SOURCE, 0, comm, request, e)
    call MPI_Send(mine, 5, pair, 1 - rank, 0, comm, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
    call MPI_Barrier(comm, e)
  end do
  ! For each of these strided buffers, MPICH's mpi_f08 makes a datatype of its own.
  call MPI_Sendrecv(mine(1:9:2), 5, MPI_INTEGER, 1 - rank, 0, &
                    theirs, 5, MPI_INTEGER, 1 - rank, 0, comm, MPI_STATUS_IGNORE, e)
  call MPI_Sendrecv(mine(1:5:2), 3, MPI_INTEGER, 1 - rank, 0, &
                    theirs, 3, MPI_INTEGER, 1 - rank, 0, comm, MPI_STATUS_IGNORE, e)
  call MPI_Allreduce(MPI_IN_PLACE, theirs, 10, MPI_INTEGER, MPI_SUM, comm, e)

  if (rank == 0) print '(i0)', sum(theirs(1:10))
  call MPI_Type_free(pair, e)
  call MPI_Comm_free(comm, e)
  call MPI_Finalize(e)
end program
