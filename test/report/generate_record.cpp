// Writes a record of format version 2 for any number of ranks, by repeating those of a template.
//
//   generate-record TEMPLATE OUTPUT RANKS [dense]
//
// With as many ranks as the template has, it is a conversion. With "dense", each rank has traffic
// with every other.
#include <cstdio>
#include <fstream>
#include <random>

#include "format/frame.hpp"
#include "format/record_files.hpp"
#include "format/run_file.hpp"
#include "format/snapshot_codec.hpp"

namespace {

using namespace mpit;
namespace fs = std::filesystem;

constexpr int ranks_per_host = 64;

std::vector<schema::Snapshot> read_snapshots(const fs::path &record) {
  std::vector<schema::Snapshot> snapshots;
  read_job_files(
      find_job_files(find_job_directories(record).at(0)), schema::Detail::all,
      [&](std::size_t, FileContents &contents) { snapshots.append_range(contents.snapshots); });
  std::ranges::sort(snapshots, {}, [](const auto &snapshot) { return snapshot.status.rank; });
  return snapshots;
}

SparseArray create_dense_array(const schema::Array &array, int rank, int size) {
  std::minstd_rand random(rank + 1);
  const auto typical = static_cast<double>((*array.elements.begin()).value);
  std::vector<SparseArray::Element> elements;
  for (int peer = 0; peer < size; peer++) {
    const double value = typical * std::uniform_real_distribution(0.5, 1.5)(random);
    const double scale = array.name.ends_with("seconds") ? 1e9 : 1;
    if (peer != rank) elements.push_back({peer, std::ceil(value * scale) / scale});
  }
  return SparseArray(std::move(elements));
}

/// Makes `snapshot` that of `rank` in a job of `size` ranks, whose peers are as much further apart.
void relocate(schema::Snapshot &snapshot, int rank, int size, bool is_dense) {
  schema::Status &status = snapshot.status;
  const auto relocate_peer = [&](int peer) {
    const int distance = (peer - status.rank) * std::max(size / status.size, 1);
    return ((rank + distance) % size + size) % size;
  };
  for (schema::Array &array : snapshot.arrays) {
    if (!array.name.starts_with("mpit.peer.")) continue;
    std::vector<SparseArray::Element> elements(array.elements.begin(), array.elements.end());
    for (auto &element : elements) element.index = relocate_peer(element.index);
    array.count = size;
    array.elements = is_dense && !elements.empty() ? create_dense_array(array, rank, size)
                                                   : SparseArray(std::move(elements));
  }
  for (schema::Wait &wait : snapshot.waits) {
    if (wait.peer >= 0) wait.peer = relocate_peer(wait.peer);
  }
  for (schema::Comm &comm : snapshot.comms) {
    if (comm.size == status.size) comm.size = size;
  }
  if (rank != 0) std::erase_if(snapshot.values, [](const auto &row) { return row.value == 0; });
  if (size != status.size) status.host = "n" + std::to_string(rank / ranks_per_host);
  status.rank = rank;
  status.size = size;
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc < 4) throw std::runtime_error("usage: generate-record TEMPLATE OUTPUT RANKS [dense]");
  const std::vector<schema::Snapshot> templates = read_snapshots(argv[1]);
  const fs::path output = argv[2];
  const int size = std::stoi(argv[3]);
  fs::create_directories(output / "job-1");
  fs::copy(fs::path(argv[1]) / run_file_name, output);
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (int rank = 0; rank < size; rank++) {
    if (rank % ranks_per_host == 0) {
      if (file.is_open()) file.close();
      file.open(output / "job-1" / ("host-n" + std::to_string(rank / ranks_per_host) + ".mpit"));
    }
    schema::Snapshot snapshot = templates.at(rank % templates.size());
    relocate(snapshot, rank, size, argc > 4);
    file << codec::encode_frame({codec::FrameKind::snapshot, static_cast<std::uint64_t>(rank), 1,
                                 codec::encode_snapshot(snapshot)});
  }
  file.close();
} catch (const std::exception &error) {
  std::fprintf(stderr, "generate-record: %s\n", error.what());
  return 2;
}
