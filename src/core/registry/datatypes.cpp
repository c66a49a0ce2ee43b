#include "core/registry/datatypes.hpp"

#include <cstring>
#include <unordered_set>

#include "core/registry/names.hpp"

namespace mpit::core {

namespace {

constexpr int max_items = 1 << 16;

}  // namespace

std::optional<int> Enumeration::find_item(int value) const {
  if (static_cast<size_t>(value) < items.size() && items[value].value == value) return value;
  const auto item = std::ranges::find(items, value, &Item::value);
  if (item == items.end()) return std::nullopt;
  return static_cast<int>(item - items.begin());
}

const Enumeration *find_enumeration(MPIT_Datatype type) {
  if (type < first_enumeration) return nullptr;
  return static_cast<const Enumeration *>(catalogs[enumeration_kind].at(type - first_enumeration));
}

int get_enumeration(MPIT_Datatype type, const Enumeration *&enumeration) {
  enumeration = find_enumeration(type);
  if (enumeration) return MPIT_SUCCESS;
  return is_predefined(type) ? MPIT_ERR_PREDEFINED : MPIT_ERR_INVALIDDATATYPE;
}

MPIT_Datatype publish_enumeration(Provider &provider, const char *name, int count,
                                  const char *const names[], const int values[]) {
  require(names && count > 0 && count <= max_items,
          "names must not be null, and count must be from 1 to 65,536");
  auto enumeration = std::make_unique<Enumeration>();
  enumeration->items.reserve(count);
  std::unordered_set<std::string_view> seen;
  for (int item = 0; item < count; ++item) {
    require(
        names[item] && *names[item] && strnlen(names[item], max_name_length + 1) <= max_name_length,
        "an item's name is null, empty or longer than 1023 bytes", MPIT_ERR_INVALIDNAME);
    if (!seen.insert(names[item]).second)
      throw DeclarationError{MPIT_ERR_INVALIDNAME,
                             "duplicate item name " + make_excerpt(names[item])};
    enumeration->items.push_back({names[item], values ? values[item] : item});
  }
  set_identity(*enumeration, provider, name, nullptr);
  return first_enumeration + publish(enumeration_kind, std::move(enumeration));
}

}  // namespace mpit::core
