/* Heat spreading over a plate, whose rows are shared out among the ranks.
 *
 * It has faults for mpit to find: rank 0 takes three times its share of the rows, so that the
 * others wait for it, and a communicator is never freed. With the argument "even" the shares are
 * equal.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1024, COLUMNS = 1024, STEPS = 600, STEPS_PER_CHECK = 10 };

typedef double Row[COLUMNS];

static int rows_of(int rank, int size, int first_weight) {
  const int share = ROWS / (size - 1 + first_weight);
  return rank == 0 ? ROWS - share * (size - 1) : share;
}

/* Rows 0 and rows + 1 are copies of the neighbours' edges. */
static void exchange_edges(Row *plate, int rows, MPI_Datatype row, MPI_Comm strips) {
  int above, below;
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Cart_shift(strips, 0, 1, &above, &below);
  MPI_Irecv(plate[0], 1, row, above, 0, strips, &requests[0]);
  MPI_Irecv(plate[rows + 1], 1, row, below, 0, strips, &requests[1]);
  MPI_Isend(plate[1], 1, row, above, 0, strips, &requests[2]);
  MPI_Isend(plate[rows], 1, row, below, 0, strips, &requests[3]);
  MPI_Waitall(4, requests, statuses);
}

/* Returns the largest change. */
static double relax(Row *from, Row *to, int rows) {
  double largest = 0;
  for (int i = 1; i <= rows; i++) {
    for (int j = 1; j < COLUMNS - 1; j++) {
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
      const double change = fabs(to[i][j] - from[i][j]);
      if (change > largest) largest = change;
    }
  }
  return largest;
}

/* A plate at 20 degrees, with its left edge held at 100. */
static Row *new_plate(int rows) {
  Row *plate = malloc((rows + 2) * sizeof(Row));
  if (!plate) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  for (int i = 0; i < rows + 2; i++)
    for (int j = 0; j < COLUMNS; j++) plate[i][j] = j == 0 ? 100 : 20;
  return plate;
}

int main(int argc, char **argv) {
  int rank, size, periodic = 0;
  MPI_Comm strips;
  MPI_Datatype row;
  MPI_Init(&argc, &argv);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &strips);
  MPI_Comm_set_name(strips, "strips");
  MPI_Comm_rank(strips, &rank);
  MPI_Type_contiguous(COLUMNS, MPI_DOUBLE, &row);
  MPI_Type_commit(&row);

  const int even = argc > 1 && strcmp(argv[1], "even") == 0;
  const int rows = rows_of(rank, size, even ? 1 : 3);
  Row *plates[2] = {new_plate(rows), new_plate(rows)};
  double change = 0;
  for (int step = 1; step <= STEPS; step++) {
    exchange_edges(plates[step % 2], rows, row, strips);
    const double mine = relax(plates[step % 2], plates[1 - step % 2], rows);
    if (step % STEPS_PER_CHECK == 0) MPI_Allreduce(&mine, &change, 1, MPI_DOUBLE, MPI_MAX, strips);
  }
  if (rank == 0) printf("The last of %d steps changed no point by more than %.4f\n", STEPS, change);

  free(plates[0]);
  free(plates[1]);
  MPI_Type_free(&row);
  MPI_Finalize();
  return 0;
}
