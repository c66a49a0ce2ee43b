// The private memory of a rank that has sent to 26 neighbours, in a world that has no MPI library.
// usage: large-world SIZE
#include <string>

#include "measure.h"
#include "measurement/base/thread_state.hpp"
#include "measurement/profile/peers.hpp"
#include "measurement/startup.hpp"

using namespace mpit::measurement;

int main(int argc, char **argv) {
  constexpr int neighbor_count = 26;
  require(argc == 2, "usage: large-world SIZE");
  const int world_size = std::stoi(argv[1]);
  start_measurement({}, {sizeof(int), sizeof(int)});
  const LockGuard locked;
  set_world(0, world_size);
  for (int i = 1; i <= neighbor_count; i++) {
    peers[i * (world_size - 1) / neighbor_count].sent_messages.add();
  }
  print_figure("private_kib", private_kib());
}
