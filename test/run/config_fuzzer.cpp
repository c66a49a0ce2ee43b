// Any input gives either an error that names the file, or settings that survive a round trip.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "launch/config.hpp"
#include "text/strings.hpp"

using namespace mpit::launch;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const auto settings = parse_config({reinterpret_cast<const char *>(data), size}, "file");
  if (!settings && !settings.error().starts_with("file")) std::abort();
  const std::array<std::string, 1> known_names{"a.b"};
  for (const Setting &setting : settings.value_or(Settings())) {
    if (setting.name.empty()) std::abort();
    if (mpit::text::suggest_names(setting.name, known_names).size() > 20) std::abort();
    const Setting renamed{"name", setting.value};
    if (parse_config(format_config_line(renamed), "again") != Settings{renamed}) std::abort();
  }
  return 0;
}
