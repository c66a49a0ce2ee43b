#include "text/format.hpp"

namespace mpit::text {

std::string vformat(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

// std::vprint_nonunicode throws on a write error, but a closed stderr must not change the job's
// exit status. main checks stdout once, at exit.
void vprint(std::FILE *file, std::string_view pattern, std::format_args arguments) {
  const std::string output = std::vformat(pattern, arguments);
  std::fwrite(output.data(), 1, output.size(), file);
}

}  // namespace mpit::text
