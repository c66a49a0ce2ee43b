/* A two-rank program that commits the faults named by its arguments.
 * Where a rank is made to wait, it prints "FAULT SECONDS" as it timed them itself. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 4, PAUSE = 150000, LARGE = 1 << 20 };

static int rank;
static char buffer[LARGE];

static MPI_Comm named(const char *name) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm); /* site: named */
  MPI_Comm_set_name(comm, name);
  MPI_Barrier(MPI_COMM_WORLD);
  return comm;
}

static void tell(int waiting_rank, const char *fault, double start) {
  if (rank == waiting_rank) printf("%s %f\n", fault, MPI_Wtime() - start);
}

static void late_sender(void) {
  MPI_Comm comm = named("edges");
  const double start = MPI_Wtime();
  for (int i = 0; i < ROUNDS; i++) {
    if (rank == 1) {
      usleep(PAUSE);
      MPI_Send(buffer, 16, MPI_BYTE, 0, 0, comm);
    } else {
      MPI_Recv(buffer, 16, MPI_BYTE, 1, 0, comm, MPI_STATUS_IGNORE); /* site: late_sender */
    }
  }
  tell(0, "late_sender", start);
  MPI_Comm_free(&comm);
}

static void late_receiver(void) {
  MPI_Comm comm = named("fields");
  const double start = MPI_Wtime();
  for (int i = 0; i < ROUNDS; i++) {
    if (rank == 1) {
      MPI_Request request;
      MPI_Issend(buffer, LARGE, MPI_BYTE, 0, 0, comm, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE); /* site: late_receiver */
    } else {
      usleep(PAUSE);
      MPI_Recv(buffer, LARGE, MPI_BYTE, 1, 0, comm, MPI_STATUS_IGNORE);
    }
  }
  tell(1, "late_receiver", start);
  MPI_Comm_free(&comm);
}

static void imbalance(void) {
  MPI_Comm comm = named("solver");
  const double start = MPI_Wtime();
  for (int i = 0; i < ROUNDS; i++) {
    if (rank == 0) usleep(PAUSE);
    MPI_Allreduce(MPI_IN_PLACE, buffer, 1, MPI_INT, MPI_MAX, comm); /* site: imbalance */
  }
  tell(1, "imbalance", start);
  MPI_Comm_free(&comm);
}

static void small_messages(void) {
  for (int i = 0; rank == 0 && i < 20000; i++) {
    MPI_Request request;
    MPI_Irecv(buffer + 4, 4, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Send(buffer, 4, MPI_BYTE, 0, 0, MPI_COMM_WORLD); /* site: small_messages */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

static void busy_polling(void) {
  if (rank == 0) {
    usleep(ROUNDS * PAUSE);
    MPI_Send(buffer, 1, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    return;
  }
  for (int found = 0; !found;) {
    MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); /* site: busy_polling */
  }
  MPI_Recv(buffer, 1, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void leak(void) {
  named("forgotten");
  for (int i = 0; i < 4; i++) {
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair); /* site: leak */
    if (i == 0 || rank == 0) MPI_Type_free(&pair);
  }
}

static void exchange(MPI_Comm comm, int source, int tag) {
  for (int i = 0; i < 12; i++) {
    MPI_Sendrecv(buffer, 8, MPI_BYTE, 1 - rank, 0, buffer + 8, 8, MPI_BYTE, source, tag, comm,
                 MPI_STATUS_IGNORE);
  }
}

static void hint(void) {
  MPI_Comm tagged = named("tagged"), promised = named("promised");
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_assert_no_any_source", "true");
  MPI_Comm_set_info(promised, info);
  MPI_Info_free(&info);
  int found;
  exchange(tagged, MPI_ANY_SOURCE, 0);
  if (rank == 1) MPI_Iprobe(MPI_ANY_SOURCE, 0, promised, &found, MPI_STATUS_IGNORE);
  MPI_Comm_free(&tagged);
  MPI_Comm_free(&promised);
}

/* No fault: each side is blocked on the other nearly all the time, and neither is late. */
static void ping_pong(void) {
  for (int size = 1; size <= LARGE; size *= 4) {
    for (int turn = 0; turn < 100; turn++) {
      if (turn % 2 == rank) {
        MPI_Send(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
      } else {
        MPI_Recv(buffer, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
  }
}

/* Rank 1 waits for rank 0, which waits for a file named "go". */
static void stall(void) {
  while (rank == 0 && access("go", F_OK) != 0) usleep(PAUSE);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*commit)(void);
  } faults[] = {{"late_sender", late_sender},
                {"late_receiver", late_receiver},
                {"imbalance", imbalance},
                {"small_messages", small_messages},
                {"busy_polling", busy_polling},
                {"leak", leak},
                {"hint", hint},
                {"ping_pong", ping_pong},
                {"stall", stall}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int word = 1; word < argc; word++) {
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
      if (strcmp(argv[word], faults[i].name) == 0) faults[i].commit();
    }
  }
  MPI_Finalize();
  return EXIT_SUCCESS;
}
