#include "recorder/job_identity.hpp"

#include <unistd.h>

#include <cstdlib>

#include "format/host_file_writer.hpp"
#include "recorder/environment.hpp"
#include "recorder/hydra_identity.hpp"
#include "recorder/text_utilities.hpp"
#include "recorder/threads.hpp"

namespace mpit::recording {
namespace {

std::string read_variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::string format_hash(std::string_view text, std::size_t byte_count) {
  const std::uint64_t hash = codec::hash_bytes(text);
  return format_hexadecimal({reinterpret_cast<const char *>(&hash), byte_count});
}

/// A string that the ranks of one world share, from the most specific source that there is.
std::string find_launch_identity() {
  std::string identity;
  if (std::getenv("PMI_FD") || std::getenv("PMI_PORT")) identity = find_hydra_identity();
  for (const char *name : {"PMIX_NAMESPACE", launch_variable, "PALS_APID", "FLUX_JOB_ID"}) {
    if (identity.empty()) identity = read_variable(name);
  }
  if (!identity.empty()) return identity;
  return read_variable("SLURM_JOB_ID") + '.' + read_variable("SLURM_STEP_ID");
}

}  // namespace

std::string get_host_file_path(const std::string &directory, const schema::Status &status) {
  std::string launch, boot_id;
  run_with_private_descriptors([&] {
    launch = status.size == 1 ? std::to_string(create_writer_id()) : find_launch_identity();
    // Containers on different hosts may have one host name, and must not append to one file.
    boot_id = read_process_file("/proc/sys/kernel/random/boot_id");
  });
  const std::string job =
      launch + ' ' + std::to_string(status.world) + ' ' + std::to_string(status.size);
  std::string host = status.host;
  std::ranges::replace(host, '/', '_');
  return directory + '/' + std::string(job_directory_prefix) + format_hash(job, 8) + '/' +
         std::string(host_file_prefix) + host + '-' + format_hash(boot_id, 4) +
         std::string(host_file_suffix);
}

std::uint64_t create_writer_id() {
  return codec::hash_bytes(get_host_name() + ' ' + std::to_string(getpid()) + ' ' +
                           std::to_string(std::bit_cast<std::uint64_t>(get_unix_time())));
}

}  // namespace mpit::recording
