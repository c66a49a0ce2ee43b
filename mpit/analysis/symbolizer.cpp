#include "analysis/symbolizer.hpp"

#include "analysis/module_file.hpp"
#include "format/file.hpp"

namespace mpit {
namespace {

const std::string &get_version(const schema::Module &module) {
  return module.build_id.empty() ? module.file_stamp : module.build_id;
}

}  // namespace

bool Symbolizer::Module::is_file_unchanged() const {
  if (!file_->has_build_id(description_.build_id)) return false;
  if (!description_.build_id.empty()) return true;
  if (!description_.file_stamp.empty()) {
    return description_.file_stamp == get_file_stamp(description_.path);
  }
  // Format version 1 has no file stamps. Writing or renaming a file sets its status change time.
  struct stat status{};
  return stat(description_.path.c_str(), &status) == 0 &&
         static_cast<double>(status.st_ctim.tv_sec) +
                 static_cast<double>(status.st_ctim.tv_nsec) / 1e9 <
             load_time_;
}

const CodeLocation &Symbolizer::Module::locate(std::uint64_t offset) {
  const auto [entry, is_new] = locations_.try_emplace(offset);
  CodeLocation &location = entry->second;
  if (!is_new || description_.path.empty()) return location;
  location.module = description_.path;
  location.module_version = get_version(description_);
  location.offset = offset;
  if (!file_) {
    file_ = std::make_shared<ModuleFile>(description_.path);
    has_usable_file_ = is_file_unchanged();
  }
  if (has_usable_file_) file_->locate(location);
  return location;
}

void Symbolizer::add_saved_location(const CodeLocation &location) {
  modules_[{location.module, location.module_version}].locations_.emplace(location.offset,
                                                                          location);
}

Symbolizer::Module &Symbolizer::get_module(const schema::Module &description, double load_time) {
  // Format version 1 saved locations without their module's version.
  auto found = modules_.find({description.path, ""});
  if (found == modules_.end()) {
    found = modules_.try_emplace({description.path, get_version(description)}).first;
  }
  Module &module = found->second;
  if (module.description_.path.empty()) {
    module.description_ = description;
    module.load_time_ = load_time;
  }
  return module;
}

std::vector<CodeLocation> Symbolizer::get_locations() const {
  std::vector<CodeLocation> locations;
  for (const auto &[key, module] : modules_) {
    for (const auto &[offset, location] : module.locations_) {
      if (!location.module.empty()) locations.push_back(location);
    }
  }
  return locations;
}

}  // namespace mpit
