#include "text/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "text/format.hpp"

namespace mpit {
namespace {

std::string_view get_environment(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool is_continuation_byte(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

}  // namespace

Style Style::detect(int descriptor) {
  Style style;
  style.terminal = isatty(descriptor) != 0;
  style.color =
      style.terminal && get_environment("NO_COLOR").empty() && get_environment("TERM") != "dumb";
  winsize size{};
  if (style.terminal && ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style.columns = std::max<std::size_t>(size.ws_col, 60);
    style.lines = std::max<std::size_t>(size.ws_row, 10);
  }
  return style;
}

std::string Style::apply_code(std::string_view code, std::string_view text) const {
  return color ? text::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

namespace text {

std::string sanitize(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= 0x80 && byte < 0xa0 && result.ends_with('\xc2')) {
      result.back() = ' ';  // U+0080 to U+009F are controls too.
    } else {
      result += byte < 0x20 || byte == 0x7f ? ' ' : character;
    }
  }
  return result;
}

std::size_t get_width(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; }))
    return text.size();
  // The padding that std::format adds gives its estimate of the display width.
  const std::size_t padded_width = 2 * text.size() + 1;
  return padded_width - (text::format("{:<{}}", text, padded_width).size() - text.size());
}

std::string elide(std::string_view text, std::size_t columns) {
  if (get_width(text) <= columns) return std::string(text);
  const std::size_t kept_bytes = std::min(std::max<std::size_t>(columns, 3) - 3, text.size());
  std::size_t head = kept_bytes / 2;
  std::size_t tail = text.size() - (kept_bytes - head);
  while (head > 0 && is_continuation_byte(text[head])) head--;
  while (tail < text.size() && is_continuation_byte(text[tail])) tail++;
  return text::format("{}...{}", text.substr(0, head), text.substr(tail));
}

std::vector<std::string> wrap(std::string_view text, std::size_t columns) {
  const std::string sanitized = sanitize(text);
  std::vector<std::string> lines(1);
  for (std::size_t start = 0; start < sanitized.size();) {
    const auto find_word_end = [&](std::size_t from) {
      return std::min(sanitized.find(' ', from), sanitized.size());
    };
    std::size_t end = find_word_end(start);
    const bool is_number = sanitized[start] >= '0' && sanitized[start] <= '9';
    if (is_number && find_word_end(end + 1) - end <= std::size(" KiB"))
      end = find_word_end(end + 1);
    const std::string_view word = std::string_view(sanitized).substr(start, end - start);
    if (!lines.back().empty()) {
      if (get_width(lines.back()) + 1 + get_width(word) > columns) {
        lines.emplace_back();
      } else {
        lines.back() += ' ';
      }
    }
    lines.back() += word;
    start = end + 1;
  }
  return lines;
}

}  // namespace text
}  // namespace mpit
