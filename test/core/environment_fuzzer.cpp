// For libFuzzer: any text results in a value that its variable accepts, or a short one-line error.
#include <cstdlib>

#include "core/storage/environment.hpp"
#include "core/storage/storage.hpp"

using namespace mpit::core;

namespace {

/// Every datatype, as a scalar and an array, with and without a range.
std::vector<std::unique_ptr<Variable>> make_variables() {
  static Provider provider("fuzz");
  static std::array<uint64_t, 3> memory;
  const std::array names{"auto", "Ring", "ring", "0"};
  const std::array values{-1, 7, 8, 100};
  std::vector<MPIT_Datatype> types{
      publish_enumeration(provider, "e", 4, names.data(), values.data())};
  for (MPIT_Datatype type = MPIT_LOGICAL; is_predefined(type); ++type) types.push_back(type);

  std::vector<std::unique_ptr<Variable>> variables;
  for (const MPIT_Datatype type : types) {
    for (const int count : {1, 3}) {
      for (const double bound : {0.0, 100.5, 1e300}) {
        mpit_variable declared{};
        declared.name = "x";
        declared.address = memory.data();
        declared.datatype = type;
        declared.count = count;
        declared.minimum = -bound;
        declared.maximum = bound;
        variables.push_back(make_controlvar(provider, declared));
      }
    }
  }
  return variables;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const auto variables = make_variables();
  if (size == 0) return 0;
  const Variable &variable = *variables[data[0] % variables.size()];
  try {
    const auto value = parse_value(variable, {reinterpret_cast<const char *>(data) + 1, size - 1});
    const Converter converter(variable, draft_api);
    std::array<uint64_t, 3> exported{};
    if (converter.export_value(variable.count, Elements(variable, value.data()), exported.data()) !=
            MPIT_SUCCESS ||
        !converter.accepts(variable.count, exported.data()))
      std::abort();
  } catch (const DeclarationError &error) {
    if (error.reason.size() > 200 || error.reason.find('\n') != std::string::npos) std::abort();
  }
  return 0;
}
