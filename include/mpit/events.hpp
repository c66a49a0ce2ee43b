// Events for C++ providers:
//
//   mpit::Event<int, double> matched{net, "matched", "tag, seconds", "A receive was matched"};
//   matched.raise(MPIT_REQUIRE_MPI_RESTRICTED, tag, waited);
#pragma once

#include <mpit/events.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace mpit {

/// A type of event that carries `Fields`, which are doubles or integers of 32 or 64 bits. A
/// rejected one is inert. It must live until its provider retires.
template <class... Fields>
class Event {
 public:
  /// `field_names` are separated by commas. `bind` is a MPIT_MPI_RESOURCE_TYPE_*.
  Event(mpit_provider provider, const char *name, std::string_view field_names,
        const char *description, int bind = MPIT_MPI_RESOURCE_TYPE_GLOBAL) {
    std::string fields;
    for (const std::string_view type : types) {
      const std::string_view field = field_names.substr(0, field_names.find(','));
      fields.append(fields.empty() ? "" : ",").append(type).append(" ").append(field);
      field_names.remove_prefix(std::min(field.size() + 1, field_names.size()));
    }
    if (!field_names.empty()) fields.append(",").append(field_names);  // mpit rejects it
    mpit_event_create(provider, &event_, name, bind, fields.c_str(), description);
  }
  Event(const Event &) = delete;
  Event &operator=(const Event &) = delete;

  /// Whether the event has a listener.
  bool wanted() const { return mpit_event_wanted(&event_) != 0; }

  /// Raises an event of the process. `safety` is a MPIT_REQUIRE_*.
  void raise(int safety, Fields... values) const {
    raise_on(MPIT_MPI_RESOURCE_NULL, safety, values...);
  }

  /// Raises an event of one object.
  void raise_on(MPIT_MPI_Resource resource, int safety, Fields... values) const {
    if (!wanted()) return;
    std::array<char, 8 * sizeof...(Fields) + 1> data{};
    [[maybe_unused]] size_t end = 0;
    ((end = pack(data.data(), end, values)), ...);
    mpit_raise(event_.index, resource, safety, data.data());
  }

 private:
  template <class T>
  static constexpr std::string_view type_name() {
    static_assert(std::is_same_v<T, double> ||
                  (std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8)));
    if (std::is_same_v<T, double>) return "double";
    if (std::is_signed_v<T>) return sizeof(T) == 4 ? "int32_t" : "int64_t";
    return sizeof(T) == 4 ? "uint32_t" : "uint64_t";
  }

  // Stores a value at the offset that it would have in a struct, and returns its end.
  template <class T>
  static size_t pack(char *data, size_t end, T value) {
    const size_t offset = (end + alignof(T) - 1) / alignof(T) * alignof(T);
    std::memcpy(data + offset, &value, sizeof value);
    return offset + sizeof value;
  }

  static constexpr std::array<std::string_view, sizeof...(Fields)> types{type_name<Fields>()...};
  mpit_event event_{};
};

}  // namespace mpit
