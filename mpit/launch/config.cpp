#include "launch/config.hpp"

#include <algorithm>
#include <array>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

using text::trim_whitespace;

/// Opening and closing quotes, including those that a word processor substitutes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> quotes{
    {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}}};

bool is_comment(std::string_view text) { return text.empty() || text.starts_with('#'); }

std::string_view strip_export(std::string_view line) {
  constexpr std::string_view keyword = "export";
  if (text::to_lower(line.substr(0, keyword.size())) != keyword) return line;
  const std::string_view rest = trim_whitespace(line.substr(keyword.size()));
  return keyword.size() + rest.size() < line.size() ? rest : line;
}

/// `value` without its quotes and trailing comment.
std::string_view unquote(std::string_view value) {
  for (const auto &[opening, closing] : quotes) {
    if (!value.starts_with(opening)) continue;
    const std::string_view rest = value.substr(opening.size());
    const std::size_t end = rest.find(closing);
    if (end != rest.npos && is_comment(trim_whitespace(rest.substr(end + closing.size())))) {
      return rest.substr(0, end);
    }
  }
  for (std::size_t hash = 0; (hash = value.find('#', hash + 1)) != value.npos;) {
    const std::string_view before = trim_whitespace(value.substr(0, hash));
    if (before.size() < hash) return before;
  }
  return trim_whitespace(value);
}

}  // namespace

std::expected<Setting, std::string> parse_setting(std::string_view text,
                                                  const std::string &origin) {
  const std::size_t equals = text.find('=');
  const std::string_view name = trim_whitespace(text.substr(0, equals));
  if (equals == text.npos || name.empty()) {
    return std::unexpected(
        text::format("{}: expected NAME=VALUE, got {:?}", origin, text.substr(0, 80)));
  }
  if (text.find_first_of("\r\n") != text.npos) {
    return std::unexpected(origin + ": a setting cannot span lines");
  }
  return Setting{std::string(name), std::string(trim_whitespace(text.substr(equals + 1))), origin};
}

std::expected<Settings, std::string> parse_config(std::string_view text,
                                                  const std::string &file_name) {
  if (text.size() > max_config_bytes) {
    return std::unexpected(file_name + " is larger than 1 MiB, the limit for a config file");
  }
  if (text.contains('\0')) {
    return std::unexpected(file_name + " is UTF-16 or binary; save it as UTF-8 text");
  }
  Settings settings;
  for (int line_number = 1; !text.empty(); line_number++) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim_whitespace(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
    if (is_comment(line)) continue;
    auto setting = parse_setting(strip_export(line), text::format("{}:{}", file_name, line_number));
    if (!setting) return std::unexpected(setting.error());
    setting->value = std::string(unquote(setting->value));
    settings.push_back(*std::move(setting));
  }
  return settings;
}

std::string format_config_line(const Setting &setting) {
  const std::string &value = setting.value;
  if (unquote(value) == value) return setting.name + " = " + value;
  const auto is_unused = [&](const auto &pair) { return !value.contains(pair.second); };
  const auto *quote = std::find_if(quotes.begin(), quotes.end() - 1, is_unused);
  return text::format("{} = {}{}{}", setting.name, quote->first, value, quote->second);
}

}  // namespace mpit::launch
