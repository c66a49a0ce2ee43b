#include "launch/job_environment.hpp"

#include <algorithm>

#include "launch/installation.hpp"
#include "launch/launchers.hpp"
#include "launch/library_quirks.hpp"
#include "recorder/environment.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

/// Prepends `item` to the colon-separated list in the variable `name`.
void prepend(Environment &environment, const std::string &name, const std::string &item) {
  std::string &list = environment[name];
  list = list.empty() ? item : item + ':' + list;
}

/// A module file may have preloaded mpit already, possibly from another installation.
void remove_site_preload(Environment &environment) {
  std::string list = get_value(environment, "LD_PRELOAD");
  if (!list.contains("libmpit-")) return;
  std::ranges::replace(list, ' ', ':');
  std::vector<std::string> libraries = text::split(list, ':');
  std::erase_if(libraries, [](const fs::path &library) {
    const std::string name = library.filename();
    return name.empty() || name.starts_with("libmpit-mpi.so") || name == "libmpit-record.so";
  });
  environment["LD_PRELOAD"] = text::join(libraries, ":");
}

void add_preload(Environment &environment, const fs::path &library) {
  const std::string path = library;
  if (path.find_first_of(":;") != std::string::npos) {
    throw std::runtime_error("the dynamic linker cannot preload " + path +
                             "; install mpit under a path without ':' or ';'");
  }
  // LD_PRELOAD is also split at spaces, but LD_LIBRARY_PATH is not.
  const bool has_space = path.contains(' ');
  if (has_space) prepend(environment, "LD_LIBRARY_PATH", library.parent_path());
  prepend(environment, "LD_PRELOAD", has_space ? library.filename() : library);
}

}  // namespace

Environment make_job_environment(const Command &command, const fs::path &directory,
                                 const Settings &settings, const Catalog &catalog,
                                 const std::vector<std::string> &sample_patterns) {
  Environment environment = make_environment(settings, catalog);
  remove_site_preload(environment);
  // mpit precedes the user's own PMPI tools, so that it sees the application's call sites.
  add_preload(environment, get_preload_path());

  environment[recording::directory_variable] = fs::absolute(directory);
  std::string &lines = environment[recording::settings_variable] = "";
  for (const Setting &setting : settings) lines += setting.name + '=' + setting.value + '\n';
  environment[recording::samples_variable] = text::join(sample_patterns, "\n");

  std::vector<std::string> exported_names{"LD_PRELOAD"};
  if (get_preload_path().string().contains(' ')) exported_names.emplace_back("LD_LIBRARY_PATH");
  for (const auto &[name, value] : environment) {
    const auto sets_variable = [&](const Setting &setting) {
      return get_environment_name(setting.name) == name;
    };
    if (name.starts_with("MPIT_") || std::ranges::any_of(settings, sets_variable))
      exported_names.push_back(name);
  }
  export_to_remote_hosts(environment, exported_names, command);
  return environment;
}

}  // namespace mpit::launch
