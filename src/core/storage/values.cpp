#include "core/storage/values.hpp"

#include <limits>

namespace mpit::core {

[[gnu::flatten]] int Converter::export_value(Word element, void *buffer) const {
  return export_all(1, [=](int) { return element; }, buffer);
}

long double Converter::number(const void *buffer, int i) const {
  return with_c_type(variable_.api_types[api_], [&](auto value) {
    std::memcpy(&value, static_cast<const std::byte *>(buffer) + i * sizeof value, sizeof value);
    return static_cast<long double>(value);
  });
}

bool Converter::accepts(long double number) const {
  if (variable_.accepts_any_int && api_ == standard_api) return true;
  if (const Enumeration *enumeration = variable_.enumeration) {
    const auto value = static_cast<int>(number);
    return translates() ? static_cast<size_t>(value) < enumeration->items.size()
                        : enumeration->find_item(value).has_value();
  }
  if (variable_.datatype == MPIT_LOGICAL) return number == 0 || number == 1;
  // The float nearest to a bound such as 0.1 may exceed it.
  const auto rounded = [&](long double exact) -> long double {
    return variable_.storage == MPIT_FLOAT ? static_cast<float>(exact) : exact;
  };
  if (variable_.has_range() && (rounded(number) < rounded(variable_.minimum) ||
                                rounded(number) > rounded(variable_.maximum)))
    return false;
  if (variable_.varclass != MPIT_PERFVAR_CLASS_GENERIC && number < 0) return false;
  if (variable_.in_ticks) return number / support::seconds_per_tick() < 0x1p63L;
  // This also rejects NaN and infinity.
  return with_c_type(variable_.storage, [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return number >= Limits::lowest() && number <= Limits::max();
  });
}

bool Converter::accepts(int count, const void *buffer) const {
  if (variable_.is_string())
    return strnlen(static_cast<const char *>(buffer), count) < static_cast<size_t>(count);
  for (int i = 0; i < count; ++i)
    if (!accepts(number(buffer, i))) return false;
  return !variable_.is_interval || count < 2 || number(buffer, 0) <= number(buffer, 1);
}

Word Converter::import_value(const void *buffer, int i) const {
  const long double value = number(buffer, i);
  if (translates()) return to_word(variable_.enumeration->items[static_cast<int>(value)].value);
  if (variable_.in_ticks)
    return value > 0 ? static_cast<Word>(value / support::seconds_per_tick()) : 0;
  return with_c_type(variable_.storage,
                     [&](auto zero) { return to_word(static_cast<decltype(zero)>(value)); });
}

void Converter::import_all(int count, const void *buffer, std::byte *stored) const {
  if (variable_.is_string()) {
    std::memcpy(stored, buffer, strnlen(static_cast<const char *>(buffer), count));
    return;
  }
  for (int i = 0; i < count; ++i)
    store_element(variable_.storage, stored + size_t{variable_.element_size} * i,
                  import_value(buffer, i));
}

}  // namespace mpit::core
