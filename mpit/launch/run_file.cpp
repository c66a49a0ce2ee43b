#include "launch/run_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <system_error>

#include "format/file.hpp"
#include "text/format.hpp"

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

std::string get_default_name() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> name{};
  std::strftime(name.data(), name.size(), "mpit-%Y%m%d-%H%M%S", std::localtime(&now));
  return name.data();
}

}  // namespace

bool has_mpi_data(const fs::path &directory) {
  std::error_code ignored;
  return std::any_of(fs::directory_iterator(directory, ignored), {}, [](const auto &entry) {
    return entry.path().filename().string().starts_with("job-");
  });
}

void select_directory(const fs::path &requested_directory, const std::string &default_name,
                      const std::function<bool(const fs::path &)> &try_directory) {
  const bool use_default = requested_directory.empty();
  if (try_directory(use_default ? fs::path(default_name) : requested_directory)) return;
  const std::string stem = use_default ? default_name : (requested_directory / "run").string();
  for (int suffix = 2; !try_directory(text::format("{}-{}", stem, suffix));) suffix++;
}

RunFile::RunFile(const fs::path &requested_directory, const Command &command,
                 const Settings &settings) {
  select_directory(requested_directory, get_default_name(),
                   [this](const fs::path &directory) { return claim(directory); });

  run_.mpit_version = MPIT_VERSION;
  run_.command = command;
  run_.directory = fs::current_path();
  run_.host = get_host_name();
  run_.pid = getpid();
  run_.started = get_unix_time();
  for (const Setting &setting : settings) {
    run_.requested_settings.emplace_back(setting.name, setting.value);
  }
  try {
    write_run_file(directory_, run_);
  } catch (const std::system_error &) {
    discard();
    throw;
  }
}

bool RunFile::claim(const fs::path &directory) {
  directory_ = directory;
  std::error_code error;
  created_directory_ = fs::create_directories(directory, error);
  if (!error) {
    if (has_mpi_data(directory)) return false;
    if (std::FILE *file = std::fopen((directory / run_file_name).c_str(), "wx")) {
      std::fclose(file);
      return true;
    }
    if (errno == EEXIST) return false;
    error.assign(errno, std::generic_category());
  }
  throw std::system_error(error, "cannot record into " + directory.string());
}

void RunFile::add(const ProcessResult &result) {
  run_.exit_status = result.status;
  run_.signal = result.signal;
  run_.seconds = result.seconds;
  try_save({});
}

void RunFile::add(const std::vector<CodeLocation> &locations) { try_save(locations); }

void RunFile::try_save(std::span<const CodeLocation> locations) try {
  write_run_file(directory_, run_, locations);
} catch (const std::system_error &error) {
  if (!std::exchange(has_warned_, true)) text::print(stderr, "mpit: warning: {}\n", error.what());
}

void RunFile::discard() const {
  std::error_code ignored;
  fs::remove(directory_ / run_file_name, ignored);
  if (created_directory_) fs::remove(directory_, ignored);
}

}  // namespace mpit::launch
