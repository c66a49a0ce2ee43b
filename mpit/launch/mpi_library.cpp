#include "launch/mpi_library.hpp"

#include <algorithm>
#include <array>

#include "launch/installation.hpp"
#include "launch/program.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> sonames{
    {{"mpich", "libmpi.so.12"}, {"mpich", "libmpich.so.12"}, {"openmpi", "libmpi.so.40"}}};

bool is_file(const fs::path &path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// The library installed under `prefix`. An empty `family` accepts any.
std::optional<fs::path> find_in_prefix(const fs::path &prefix, std::string_view family) {
  std::vector directories{prefix / "lib", prefix / "lib64", prefix / "lib/release"};
  std::error_code ignored;
  for (const auto &entry : fs::directory_iterator(prefix / "lib", ignored)) {
    const fs::path &path = entry.path();
    if (path.filename().string().contains("-linux-")) directories.push_back(path);  // Multiarch.
  }
  for (const fs::path &directory : directories) {
    for (const auto &[name, soname] : sonames) {
      if ((family.empty() || family == name) && is_file(directory / soname)) {
        return directory / soname;
      }
    }
  }
  return std::nullopt;
}

/// The library installed with `program`, if that is an MPI launcher.
std::optional<fs::path> find_launcher_library(const fs::path &program) {
  const std::string name = program.filename();
  if (!std::ranges::any_of(std::array{"mpiexec", "mpirun", "orterun", "prterun"},
                           [&](const char *prefix) { return name.starts_with(prefix); })) {
    return std::nullopt;
  }
  // Debian's alternatives are symbolic links, and one prefix holds both implementations.
  const fs::path target = fs::canonical(program), bindir = target.parent_path();
  const bool is_hydra = target.filename().string().contains("hydra");
  const bool is_open_mpi =
      !is_hydra && (is_file(bindir / "orterun") || is_file(bindir / "ompi_info"));
  return find_in_prefix(bindir.parent_path(), is_open_mpi ? "openmpi" : "mpich");
}

std::optional<MpiLibrary> find_command_library(const Command &command) {
  // A word may itself be a command line, as after `sh -c`.
  Command words = command;
  for (const std::string &word : command) {
    if (word.contains(' ')) words.append_range(text::split(word, ' '));
  }
  Environment environment = get_current_environment();
  std::optional<MpiLibrary> launcher_library;
  for (const std::string &word : words) {
    // An argument of `env` or of Open MPI's -x.
    for (const std::string name : {"PATH", "LD_LIBRARY_PATH", "PYTHONPATH"}) {
      if (word.starts_with(name + '=')) environment[name] = word.substr(name.size() + 1);
    }
    const std::optional<fs::path> program = find_program(word, environment);
    if (!program) continue;
    if (const auto path = find_launcher_library(*program)) {
      if (!launcher_library) launcher_library = {*path, "installed with " + word};
    } else if (const auto linked = find_linked_mpi(*program, environment)) {
      return MpiLibrary{*linked, "linked by " + word};
    } else if (const auto loaded = find_mpi4py_library(*program, environment)) {
      return MpiLibrary{*loaded, "loaded by mpi4py in " + word};
    }
  }
  return launcher_library;
}

fs::path resolve_requested(const std::string &requested) {
  std::vector<std::string> names;
  for (const auto &[name, path] : get_configured_mpi_libraries()) {
    if (name == text::to_lower(requested)) return path;
    names.push_back(name);
  }
  if (is_file(requested)) return fs::absolute(requested);
  if (const auto path = find_in_prefix(fs::absolute(requested), "")) return *path;
  throw std::runtime_error("--mpi: expected " + text::join(names, ", ") +
                           ", or the path of an MPI library or its prefix, got " + requested);
}

}  // namespace

std::vector<MpiLibrary> find_mpi_libraries(const Command &command, const std::string &requested) {
  if (!requested.empty()) return {{resolve_requested(requested), "selected by --mpi"}};
  if (const auto library = find_command_library(command)) return {*library};

  std::vector<MpiLibrary> candidates;
  if (const auto library = find_command_library({"mpiexec"})) candidates.push_back(*library);
  for (const auto &[name, path] : get_configured_mpi_libraries()) {
    const auto is_duplicate = [&](const MpiLibrary &other) {
      return fs::equivalent(other.path, path);
    };
    if (is_file(path) && std::ranges::none_of(candidates, is_duplicate)) {
      candidates.emplace_back(path, "found when mpit was built");
    }
  }
  if (candidates.empty()) throw std::runtime_error("found no MPI library; name one with --mpi");
  return candidates;
}

}  // namespace mpit::launch
