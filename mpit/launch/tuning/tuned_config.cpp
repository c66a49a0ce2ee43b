#include "launch/tuning/tuned_config.hpp"

#include <filesystem>
#include <fstream>

#include "launch/library_quirks.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::tuning {
namespace {

std::string format_shell_line(const launch::Setting &setting, const launch::Catalog &catalog) {
  const launch::CatalogEntry *variable = catalog.find_control(setting.name);
  if (variable && !variable->object_type.empty()) {
    return "# Only with mpit: " + launch::format_config_line(setting);
  }
  return text::format("export {}={}", launch::get_environment_name(setting.name),
                      text::quote_for_shell(setting.value));
}

void write_file(const std::string &path, const std::string &content) {
  std::ofstream file(path);
  if (!(file << content).flush()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  }
}

}  // namespace

std::string write_tuned_config(const std::string &stem, const launch::Settings &settings,
                               const std::vector<std::string> &comments,
                               const launch::Catalog &catalog) {
  std::string config;
  for (const std::string &comment : comments) config += text::format("# {}\n", comment);
  std::string script = config;
  for (const launch::Setting &setting : settings) {
    config += launch::format_config_line(setting) + '\n';
    script += format_shell_line(setting, catalog) + '\n';
  }
  using std::filesystem::exists;
  std::string unused_stem = stem;
  for (int suffix = 2; exists(unused_stem + ".conf") || exists(unused_stem + ".env"); suffix++) {
    unused_stem = text::format("{}-{}", stem, suffix);
  }
  write_file(unused_stem + ".conf", config);
  write_file(unused_stem + ".env", script);
  return unused_stem;
}

}  // namespace mpit::tuning
