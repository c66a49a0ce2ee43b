// For libFuzzer: whatever a description holds, the choices found in it are sound.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>

#include "adapter/importer/choices.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using mpit::adapter::importer::parse_choices;
  std::string copy_text(data, data + size);
  auto [names, description] = parse_choices(text);
  if (names.empty()) return 0;
  const bool stable = parse_choices(description).names == names;
  const bool distinct = std::set(names.begin(), names.end()).size() == names.size();
  std::erase(text, '\n');
  std::erase(description, '\n');
  if (!stable || !distinct || text != description) std::abort();
  return 0;
}
