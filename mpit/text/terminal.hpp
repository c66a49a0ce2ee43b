// Text for a terminal: color, widths, and removal of control characters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mpit {

/// The capabilities of an output stream. The default suits a file or a pipe.
struct Style {
  bool terminal = false;
  bool color = false;
  std::size_t columns = 100;
  std::size_t lines = 50;

  /// The style for a file descriptor. Color needs a terminal, and follows NO_COLOR and TERM.
  static Style detect(int descriptor);

  std::string bold(std::string_view text) const { return apply_code("1", text); }
  std::string dim(std::string_view text) const { return apply_code("2", text); }
  std::string good(std::string_view text) const { return apply_code("32", text); }
  std::string warning(std::string_view text) const { return apply_code("1;33", text); }

 private:
  std::string apply_code(std::string_view code, std::string_view text) const;
};

namespace text {

/// `text` with a space for each control character.
std::string sanitize(std::string_view text);

/// How many columns UTF-8 `text` takes.
std::size_t get_width(std::string_view text);

/// `text` in at most `columns`, with "..." in place of its middle if it is longer.
std::string elide(std::string_view text, std::size_t columns);

/// Sanitized `text` broken at spaces into lines of at most `columns`. Longer words stay whole,
/// and a number stays with its unit.
std::vector<std::string> wrap(std::string_view text, std::size_t columns);

}  // namespace text
}  // namespace mpit
