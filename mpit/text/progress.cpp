#include "text/progress.hpp"

#include <unistd.h>

#include <algorithm>

#include "text/format.hpp"
#include "text/terminal.hpp"

namespace mpit::text {

void show_progress(double fraction, std::string_view label) {
  const Style style = Style::detect(STDERR_FILENO);
  if (!style.terminal) return;
  constexpr std::size_t width = 20;
  const std::string bar(static_cast<std::size_t>(width * std::clamp(fraction, 0.0, 1.0)), '#');
  const std::string line = text::format("[{:.<{}}] {}", bar, width, label);
  text::print(stderr, "\r{}\x1b[K", line.substr(0, style.columns - 1));
}

void clear_progress() {
  if (Style::detect(STDERR_FILENO).terminal) std::fputs("\r\x1b[K", stderr);
}

}  // namespace mpit::text
