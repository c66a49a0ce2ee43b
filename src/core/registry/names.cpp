#include "core/registry/names.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/errors.hpp"

namespace mpit::core {

std::string qualify(std::string_view provider, std::string_view name) {
  std::string joined(provider.size() + name.size() + (!provider.empty() && !name.empty()), '.');
  provider.copy(joined.data(), provider.size());
  name.copy(joined.data() + joined.size() - name.size(), name.size());
  return joined;
}

std::string make_full_name(std::string_view provider, const char *name) {
  constexpr int code = MPIT_ERR_INVALIDNAME;
  require(name, "the name is null", code);
  std::string full = qualify(provider, {name, strnlen(name, max_name_length + 1)});
  require(!full.empty(), "the name is empty", code);
  require(full.size() <= max_name_length, "the name is longer than 1023 bytes", code);
  require(!full.starts_with("MPIT"), "names that start with MPIT are reserved", code);
  require(provider.empty() || (full.front() != '.' && full.back() != '.' && !full.contains("..")),
          "the name has an empty component between dots", code);
  return full;
}

std::string copy_description(const char *description) {
  if (!description) return {};
  const size_t length = strnlen(description, max_description_length + 1);
  require(length <= max_description_length, "the description is longer than 65535 bytes");
  return {description, length};
}

std::string make_excerpt(std::string_view text) {
  constexpr size_t max_length = 80;
  std::string start(text.substr(0, max_length));
  std::ranges::replace_if(start, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text.size() > max_length ? start + "..." : start;
}

}  // namespace mpit::core
