#pragma once

#include <map>
#include <memory>

#include "format/run_file.hpp"

namespace mpit {

class ModuleFile;

/// Finds the source locations of a record's return addresses. Those that `mpit run` did not save
/// are looked up in the files of this machine, each once.
class Symbolizer {
 public:
  /// One version of an executable or library.
  class Module {
   public:
    /// The result is valid as long as the symbolizer. If the file is missing or is another version,
    /// it has no function, file or line.
    const CodeLocation &locate(std::uint64_t offset);

   private:
    friend class Symbolizer;
    bool is_file_unchanged() const;

    schema::Module description_;
    double load_time_ = 0;
    std::shared_ptr<ModuleFile> file_;  ///< opened at the first lookup
    bool has_usable_file_ = false;
    std::map<std::uint64_t, CodeLocation> locations_;
  };

  void add_saved_location(const CodeLocation &location);

  /// The module of `description`, which a rank had loaded by the Unix time `load_time`.
  Module &get_module(const schema::Module &description, double load_time);

  /// All that were saved or looked up.
  std::vector<CodeLocation> get_locations() const;

 private:
  std::map<std::pair<std::string, std::string>, Module> modules_;  ///< by path and version
};

}  // namespace mpit
