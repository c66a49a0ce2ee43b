#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mpit {

/// Numbers distinct names from 0, in order of first appearance.
class NameTable {
 public:
  int add(std::string_view name) {
    if (const int id = find(name); id >= 0) return id;
    names_.emplace_back(name);
    return ids_[names_.back()] = size() - 1;
  }

  /// -1 for a name that was never added.
  int find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? -1 : found->second;
  }

  const std::string &operator[](int id) const { return names_[id]; }
  int size() const { return static_cast<int>(names_.size()); }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::vector<std::string> names_;
  std::unordered_map<std::string, int, Hash, std::equal_to<>> ids_;
};

}  // namespace mpit
