/* One rank spawns another and sends it 40 bytes. */
#include <stdio.h>

#include "metric.h"

int main(int argc, char **argv) {
  MPI_Comm other;
  int data[10] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_get_parent(&other);
  if (other != MPI_COMM_NULL) {
    MPI_Recv(data, 10, MPI_INT, 0, 0, other, MPI_STATUS_IGNORE);
  } else {
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                   MPI_ERRCODES_IGNORE);
    Metric total = start_metric("mpit.p2p.sent_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
    Metric by_peer = start_metric("mpit.peer.sent_bytes", MPI_T_PVAR_CLASS_AGGREGATE);
    MPI_Send(data, 10, MPI_INT, 0, 0, other);
    printf("%llu in all, %llu to world ranks\n", read_metric(total), read_metric(by_peer));
  }
  MPI_Comm_disconnect(&other);
  return MPI_Finalize();
}
