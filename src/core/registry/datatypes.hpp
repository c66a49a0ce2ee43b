// The predefined datatypes, and enumerations.
#pragma once

#include <optional>
#include <vector>

#include "core/registry/registry.hpp"

namespace mpit::core {

/// An enumeration's datatype is this plus its index.
inline constexpr MPIT_Datatype first_enumeration = 0x2e000000;

inline bool is_predefined(MPIT_Datatype type) {
  return type >= MPIT_LOGICAL && type <= MPIT_UNSIGNED_LONG_LONG;
}

inline bool is_floating(MPIT_Datatype type) { return type == MPIT_FLOAT || type == MPIT_DOUBLE; }

inline bool is_integer(MPIT_Datatype type) {
  return is_predefined(type) && !is_floating(type) && type != MPIT_LOGICAL && type != MPIT_CHAR;
}

/// Calls `action` with a zero of the C type that holds one element of a valid datatype.
template <class Action>
[[gnu::always_inline]] inline auto with_c_type(MPIT_Datatype type, Action &&action) {
  static_assert(sizeof(long) == 8, "mpit needs a 64-bit platform");
  switch (type) {
    case MPIT_BYTE:
    case MPIT_CHAR:
      return action(uint8_t{});
    case MPIT_SHORT:
      return action(int16_t{});
    case MPIT_UNSIGNED:
      return action(uint32_t{});
    case MPIT_LONG:
    case MPIT_LONG_LONG:
      return action(int64_t{});
    case MPIT_UNSIGNED_LONG:
    case MPIT_UNSIGNED_LONG_LONG:
      return action(uint64_t{});
    case MPIT_FLOAT:
      return action(float{});
    case MPIT_DOUBLE:
      return action(double{});
    default:
      return action(int32_t{});
  }
}

inline size_t get_size(MPIT_Datatype type) {
  return with_c_type(type, [](auto zero) { return sizeof zero; });
}

struct Enumeration : Entry {
  struct Item {
    std::string name;
    int value;  ///< the provider's value

    bool operator==(const Item &) const = default;
  };

  bool has_same_metadata(const Entry &other) const override {
    return items == static_cast<const Enumeration &>(other).items;
  }

  /// The index of the first item whose value is `value`.
  std::optional<int> find_item(int value) const;

  std::vector<Item> items;
};

/// Returns null unless `type` is an enumeration.
const Enumeration *find_enumeration(MPIT_Datatype type);

/// As find_enumeration, but returns a code for a tool.
int get_enumeration(MPIT_Datatype type, const Enumeration *&enumeration);

MPIT_Datatype publish_enumeration(Provider &provider, const char *name, int count,
                                  const char *const names[], const int values[]);

}  // namespace mpit::core
