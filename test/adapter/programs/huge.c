/* Sends itself 3 GiB with the large-count calls. A buffer maps one piece of memory many times. */
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "metric.h"

enum { PIECE = 1 << 24, PIECES = 192 };

static char *map_mirrored(void) {
  int memory = memfd_create("piece", 0);
  char *all = mmap(NULL, (size_t)PIECE * PIECES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (ftruncate(memory, PIECE) != 0) return NULL;
  for (size_t i = 0; i < PIECES; i++) {
    mmap(all + i * PIECE, PIECE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, memory, 0);
  }
  return all;
}

int main(void) {
  const MPI_Count bytes = (MPI_Count)PIECE * PIECES;
  MPI_Request request;
  MPI_Init(NULL, NULL);
  Metric sent = start_metric("mpit.MPI_Send.bytes", MPI_T_PVAR_CLASS_AGGREGATE);
  Metric received = start_metric("mpit.p2p.received_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
  MPI_Irecv_c(map_mirrored(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Send_c(map_mirrored(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  printf("%llu %llu\n", read_metric(sent), read_metric(received));
  return MPI_Finalize();
}
