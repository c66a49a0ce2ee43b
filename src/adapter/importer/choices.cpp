#include "adapter/importer/choices.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace mpit::adapter::importer {
namespace {

constexpr std::string_view separator = " - ";
constexpr auto npos = std::string_view::npos;

// MPICH 4.0 lost the line breaks of its descriptions, so that a name is joined to the end of the
// line above: "Force Binomial Treenb - ". These are the ends of those lines; the first that fits
// is taken.
constexpr std::string_view line_ends[] = {
    "sched-based algorithms",
    " algorithm",
    "_JSON_FILE)",
    " Tree",
    " Allgather",
    "each phase",
    "for receives",
    " collectives",
    " primitives",
    "intra-node allreduce",
    "intra-node barrier",
    "intra-node bcast",
    "intra-node reduce",
    "collective algorithms.",
    "by the user.",
    "throw an error",
};

bool is_word_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z');
}

// Digits, "true" and "false" also explain the values of real numbers and of switches, and there
// the order of the lines says nothing.
bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_word_character) && text.front() > '9' &&
         text != "true" && text != "false";
}

// Where the name at the end of `text` begins, in a description without line breaks.
std::optional<size_t> find_joined_name(std::string_view text) {
  size_t word = text.size();
  while (word > 0 && is_word_character(text[word - 1])) word--;
  for (const std::string_view end : line_ends) {
    const size_t at = text.find(end, word - std::min(word, end.size()));
    if (at != npos && at + end.size() < text.size()) return at + end.size();
  }
  return std::nullopt;
}

std::string_view trim_whitespace(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  if (first == npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::optional<std::string> restore_line_breaks(std::string_view rest) {
  std::string restored;
  for (size_t dash; (dash = rest.find(separator)) != npos;) {
    const auto name = find_joined_name(rest.substr(0, rest.find_last_not_of(' ', dash) + 1));
    if (!name) return std::nullopt;
    const size_t next = dash + separator.size();
    restored.append(rest.substr(0, *name)).append("\n").append(rest.substr(*name, next - *name));
    rest.remove_prefix(next);
  }
  return restored.append(rest);
}

}  // namespace

Choices parse_choices(std::string_view description) {
  if (description.find(separator) == npos) return {};
  auto text =
      description.find('\n') == npos ? restore_line_breaks(description) : std::string(description);
  if (!text) return {};

  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (std::string_view rest = *text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const size_t dash = line.find(separator);
    if (dash == npos) continue;
    const std::string_view name = trim_whitespace(line.substr(0, dash));
    if (!is_name(name) || !seen.insert(name).second) return {};
    names.emplace_back(name);
  }
  if (names.size() < 2) return {};
  return {std::move(names), std::move(*text)};
}

}  // namespace mpit::adapter::importer
