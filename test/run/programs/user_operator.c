// Creates a non-commutative reduction operator.
#include <mpi.h>
#include <string.h>

static void keep_left_operand(void *left, void *right, int *count, MPI_Datatype *datatype) {
  (void)datatype;
  memcpy(right, left, *count * sizeof(int));
}

int main(void) {
  MPI_Op operator;
  MPI_Init(NULL, NULL);
  MPI_Op_create(keep_left_operand, 0, &operator);
  MPI_Op_free(&operator);
  return MPI_Finalize();
}
