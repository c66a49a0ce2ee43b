#include "core/storage/environment.hpp"

#include <charconv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <ranges>

#include "core/registry/names.hpp"
#include "core/storage/storage.hpp"
#include "support/control_value.hpp"

namespace mpit::core {

namespace {

using support::equals_ignoring_case;
using support::to_upper;

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\v\f";
  const size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) + 1 - first);
}

// Floating point uses the C library: <charconv> would add 150 kB and a dependency on libm.

template <class T>
std::string format_number(T number) {
  std::array<char, 32> text{};
  if constexpr (std::is_floating_point_v<T>)
    std::snprintf(text.data(), text.size(), "%.*g", std::numeric_limits<T>::digits10, number);
  else
    std::to_chars(text.data(), &text.back(), number);
  return text.data();
}

/// Returns whether all of `text` is one number.
template <class T>
bool convert_number(std::string_view text, T &number) {
  if constexpr (std::is_floating_point_v<T>) {
    const std::string terminated(text);
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    if (!c_locale) throw std::bad_alloc();
    char *end = nullptr;
    number = static_cast<T>(strtod_l(terminated.c_str(), &end, c_locale));
    freelocale(c_locale);
    return !text.empty() && end == terminated.c_str() + text.size();
  } else {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end();
  }
}

template <class T>
std::string describe_legal_numbers(const Variable &variable) {
  using Limits = std::numeric_limits<T>;
  const auto within = [](long double bound) {
    return static_cast<T>(std::clamp<long double>(bound, Limits::lowest(), Limits::max()));
  };
  const bool ranged = variable.has_range();
  if (!ranged && !Limits::is_integer) return "a number";
  return (Limits::is_integer ? "an integer from " : "a number from ") +
         format_number(ranged ? within(variable.minimum) : Limits::lowest()) + " to " +
         format_number(ranged ? within(variable.maximum) : Limits::max());
}

std::string describe_legal_element(const Variable &variable) {
  if (variable.datatype == MPIT_LOGICAL) return "one of 0, 1, false, true, no, yes, off, on";
  if (!variable.enumeration)
    return with_c_type(variable.storage,
                       [&](auto zero) { return describe_legal_numbers<decltype(zero)>(variable); });
  std::string names;
  for (const auto &item : variable.enumeration->items)
    names += (names.empty() ? "one of " : ", ") + make_excerpt(item.name);
  return names;
}

std::string describe_legal_values(const Variable &variable) {
  if (variable.is_string()) return "at most " + format_number(variable.count - 1) + " bytes";
  if (variable.is_interval)
    return "LOW:HIGH with LOW <= HIGH, each " + describe_legal_element(variable);
  if (variable.count == 1) return describe_legal_element(variable);
  return format_number(variable.count) + " comma-separated values, each " +
         describe_legal_element(variable);
}

std::optional<Word> parse_item(const Enumeration &enumeration, std::string_view text) {
  std::optional<Word> value;
  for (const auto &item : enumeration.items)
    if (item.name == text || (!value && equals_ignoring_case(item.name, text)))
      value = to_word(item.value);
  return value;
}

template <class T>
std::optional<Word> parse_number(const Variable &variable, std::string_view text) {
  T number{};
  if (!convert_number(text, number) || !Converter(variable, draft_api).accepts(1, &number))
    return std::nullopt;
  return to_word(number);
}

std::optional<Word> parse_element(const Variable &variable, std::string_view text) {
  if (variable.enumeration) return parse_item(*variable.enumeration, text);
  if (variable.datatype == MPIT_LOGICAL) return support::parse_logical(text);
  return with_c_type(variable.storage,
                     [&](auto zero) { return parse_number<decltype(zero)>(variable, text); });
}

bool parse_into(const Variable &variable, std::string_view text, std::byte *elements) {
  if (variable.is_string()) {
    if (text.size() >= static_cast<size_t>(variable.count)) return false;
    text.copy(reinterpret_cast<char *>(elements), text.size());
    return true;
  }
  for (int i = 0; i < variable.count; ++i) {
    const bool last = i + 1 == variable.count;
    const size_t end = last ? text.size() : text.find(variable.is_interval ? ':' : ',');
    if (end == std::string_view::npos) return false;
    const auto element = parse_element(variable, trim_whitespace(text.substr(0, end)));
    if (!element) return false;
    store_element(variable.storage, elements + size_t{variable.element_size} * i, *element);
    if (!last) text.remove_prefix(end + 1);
  }
  return !variable.is_interval || Converter(variable, draft_api).accepts(2, elements);
}

/// "net.eager_limit" is set by NET_EAGER_LIMIT.
std::string make_environment_name(std::string_view variable_name) {
  std::string name(variable_name);
  for (char &c : name) {
    c = to_upper(c);
    if ((c < 'A' || c > 'Z') && (c < '0' || c > '9')) c = '_';
  }
  return name;
}

std::vector<std::string> split_list(std::string_view list) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(list, ','))
    items.emplace_back(trim_whitespace(std::string_view(item)));
  return items;
}

/// The environment variables that set `variable`, in order of precedence.
std::vector<std::string> list_environment_names(const Variable &variable, const char *aliases) {
  const std::vector<std::string> prefixes =
      split_list(variable.provider->get_environment_prefixes());
  std::vector<std::string> names;
  const auto add_name = [&](const std::string &name) {
    names.push_back(name);
    if (prefixes.empty() || !name.starts_with(prefixes.front())) return;
    for (const std::string &prefix : prefixes | std::views::drop(1))
      names.push_back(prefix + name.substr(prefixes.front().size()));
  };
  add_name(make_environment_name(variable.name));
  std::ranges::for_each(split_list(aliases ? aliases : ""), add_name);
  return names;
}

}  // namespace

std::vector<std::byte> parse_value(const Variable &variable, std::string_view text) {
  std::vector<std::byte> elements(Storage{variable}.size());
  if (!parse_into(variable, text, elements.data()))
    throw DeclarationError{MPIT_ERR_INVALID, "expected " + describe_legal_values(variable)};
  return elements;
}

EnvironmentSetting::EnvironmentSetting(const Variable &variable, const char *aliases)
    : variable_(variable) {
  for (const std::string &name : list_environment_names(variable, aliases)) {
    const char *text = std::getenv(name.c_str());
    if (!text || (!variable.is_string() && trim_whitespace(text).empty())) continue;
    error_message_ = name + "=\"" + make_excerpt(text) + "\" is ignored: ";
    try {
      value_ = parse_value(variable, text);
      error_message_ += "the provider's setter rejected the value";
    } catch (const DeclarationError &error) {
      error_message_ += error.reason;
    }
    return;
  }
}

void EnvironmentSetting::apply() const {
  if (error_message_.empty()) return;
  const int code = value_.empty() ? MPIT_ERR_INVALID : Storage{variable_}.store(value_.data());
  if (code) variable_.provider->record_error(code, nullptr, error_message_);
}

}  // namespace mpit::core
