#include "recorder/text_utilities.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <ranges>
#include <system_error>

#include "format/file.hpp"

namespace mpit::recording {

std::vector<std::string> split_string(std::string_view text, char separator) {
  std::vector<std::string> fields;
  for (const auto field : std::views::split(text, separator)) {
    if (!field.empty()) fields.emplace_back(field.begin(), field.end());
  }
  return fields;
}

std::string format_hexadecimal(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  return text;
}

std::string read_process_file(const std::string &path) try {
  const File file(path, O_RDONLY);
  std::string contents;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0;
       (count = read(file.get_descriptor(), buffer.data(), buffer.size())) > 0;) {
    contents.append(buffer.data(), count);
  }
  return contents;
} catch (const std::system_error &) {
  return {};
}

}  // namespace mpit::recording
