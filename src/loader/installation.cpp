#include "loader/installation.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string_view>

#include "loader/loaded_modules.hpp"
#include "recorder/environment.hpp"

namespace mpit::loader {
namespace {

/// MPI cannot be asked, but launchers leave the rank in the environment.
bool is_first_rank() {
  for (const char *name : {"PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
    if (const char *rank = std::getenv(name)) return std::strcmp(rank, "0") == 0;
  }
  return true;
}

/// Returns whether the record has the message, or that of another process.
bool write_to_record(const char *message) {
  const char *directory = std::getenv(recording::directory_variable);
  if (!directory) return false;
  char path[PATH_MAX];
  std::snprintf(path, sizeof path, "%s/unrecorded.txt", directory);
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno == EEXIST;
  const bool is_written = dprintf(file, "%s\n", message) > 0;
  return close(file) == 0 && is_written;
}

}  // namespace

// The dynamic linker resolves $ORIGIN at start-up, so this holds after a chdir too.
void *load_component(const char *file_name) {
  Dl_info info{};
  link_map *own_map = nullptr;
  char origin[PATH_MAX] = "", path[2 * PATH_MAX];
  dladdr1(reinterpret_cast<void *>(&is_first_rank), &info, reinterpret_cast<void **>(&own_map),
          RTLD_DL_LINKMAP);
  dlinfo(own_map, RTLD_DI_ORIGIN, origin);
  std::snprintf(path, sizeof path, "%s/mpit/%s", origin, file_name);
  return dlopen(path, RTLD_NOW);
}

void load_recorder() {
  if (!std::getenv(recording::directory_variable) || load_component("libmpit-record.so")) return;
  report_unrecorded("the recorder cannot be loaded: %s", dlerror());
}

void report_unrecorded(const char *format, ...) {
  char message[2 * PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  if (!write_to_record(message) && is_first_rank()) dprintf(STDERR_FILENO, "mpit: %s\n", message);
}

void mark_launch() {
  const std::string_view program = program_invocation_short_name;
  const bool is_launcher =
      program.starts_with("mpiexec") || program.starts_with("mpirun") || program == "srun";
  if (!is_launcher || !std::getenv(recording::directory_variable)) return;
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  char mark[64];
  std::snprintf(mark, sizeof mark, "%d@%ld.%09ld", getpid(), now.tv_sec, now.tv_nsec);
  setenv(recording::launch_variable, mark, 1);
}

}  // namespace mpit::loader
