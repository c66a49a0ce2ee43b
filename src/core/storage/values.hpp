// Conversion of elements between a provider's memory and a tool's buffer.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

#include "core/registry/variables.hpp"
#include "support/clock.hpp"

namespace mpit::core {

/// One element as its variable stores it, widened: an integer, or the bits of a double.
using Word = uint64_t;

template <class T>
Word to_word(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return std::bit_cast<Word>(static_cast<double>(value));
  else
    return static_cast<Word>(value);
}

template <class T>
T from_word(Word word) {
  if constexpr (std::is_floating_point_v<T>)
    return static_cast<T>(std::bit_cast<double>(word));
  else
    return static_cast<T>(word);
}

/// The mask that makes a handle's integer sum wrap around as the variable does.
inline Word get_width_mask(const Variable &variable) {
  return ~Word{0} >> 8 * (sizeof(Word) - variable.element_size);
}

/// Atomic, since providers and tools share the memory.
inline Word load_element(MPIT_Datatype storage, const std::byte *address) {
  return with_c_type(storage, [&](auto value) {
    __atomic_load(reinterpret_cast<const decltype(value) *>(address), &value, __ATOMIC_ACQUIRE);
    return to_word(value);
  });
}

inline void store_element(MPIT_Datatype storage, std::byte *address, Word word) {
  with_c_type(storage, [&](auto value) {
    value = from_word<decltype(value)>(word);
    __atomic_store(reinterpret_cast<decltype(value) *>(address), &value, __ATOMIC_RELEASE);
  });
}

/// Converts a variable's elements to and from the datatype that one tool API uses.
class Converter {
 public:
  Converter(const Variable &variable, ToolApi api) : variable_(variable), api_(api) {}

  /// Fills `buffer` with `element(0)` to `element(count - 1)`. A string ends at its terminator.
  template <class Element>
  [[gnu::always_inline]] int export_value(int count, const Element &element, void *buffer) const {
    return count == 1 ? export_value(element(0), buffer) : export_all(count, element, buffer);
  }

  /// The same for a single element.
  int export_value(Word element, void *buffer) const;

  /// Whether all elements of a tool's `buffer` are legal values.
  bool accepts(int count, const void *buffer) const;

  /// Element `i` of a tool's buffer, without conversion.
  long double number(const void *buffer, int i) const;

  /// Element `i` of an accepted buffer.
  Word import_value(const void *buffer, int i) const;

  /// Converts an accepted buffer into contiguous, zeroed memory.
  void import_all(int count, const void *buffer, std::byte *stored) const;

 private:
  bool translates() const { return variable_.enumeration && api_ == draft_api; }
  bool accepts(long double number) const;

  template <class Element>
  int export_all(int count, const Element &element, void *buffer) const {
    if (variable_.is_string()) return export_string(count, element, static_cast<char *>(buffer));
    if (variable_.in_ticks)
      return export_as<double>(count, buffer,
                               [=](int i) { return support::to_seconds(element(i)); });
    if (translates()) return export_items(count, element, buffer);
    return with_c_type(variable_.api_types[api_], [&](auto zero) {
      using Output = decltype(zero);
      return export_as<Output>(count, buffer, [=](int i) { return from_word<Output>(element(i)); });
    });
  }

  template <class Output, class Element>
  static int export_as(int count, void *buffer, Element element) {
    for (int i = 0; i < count; ++i) {
      const Output value = element(i);
      std::memcpy(static_cast<std::byte *>(buffer) + i * sizeof value, &value, sizeof value);
    }
    return MPIT_SUCCESS;
  }

  template <class Element>
  static int export_string(int count, Element element, char *text) {
    for (int i = 0; i < count; ++i) {
      text[i] = i + 1 < count ? static_cast<char>(element(i)) : '\0';
      if (!text[i]) break;
    }
    return MPIT_SUCCESS;
  }

  template <class Element>
  int export_items(int count, Element element, void *buffer) const {
    for (int i = 0; i < count; ++i) {
      const auto item = variable_.enumeration->find_item(static_cast<int>(element(i)));
      if (!item) return MPIT_ERR_INVALIDITEM;
      std::memcpy(static_cast<std::byte *>(buffer) + i * sizeof(int), &*item, sizeof(int));
    }
    return MPIT_SUCCESS;
  }

  const Variable &variable_;
  ToolApi api_;
};

}  // namespace mpit::core
