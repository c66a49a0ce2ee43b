/* What barriers.c needs of MPI, for one process. */
int MPI_Init(void) { return 0; }
int MPI_Comm_size(int comm, int *size) { return *size = 1, comm == 0; }
int MPI_Barrier(void) { return 0; }
int MPI_Finalize(void) { return 0; }
