#pragma once

#include "format/schema.hpp"

namespace mpit::recording {

/// A code address in a form that is independent of address randomisation.
struct ModuleOffset {
  int module = -1;
  std::uint64_t offset = 0;
};

/// The executable and the libraries in which addresses were found.
class Modules {
 public:
  /// The module is -1 if `address` is in none that is loaded.
  ModuleOffset locate(std::uintptr_t address);

  void add_to(schema::Snapshot &snapshot) const { snapshot.modules = modules_; }

 private:
  std::vector<schema::Module> modules_;
  std::vector<std::pair<std::string, std::uintptr_t>> keys_;  // each one's loader name and bias
};

/// The path of this process's executable.
std::string get_program_path();

}  // namespace mpit::recording
