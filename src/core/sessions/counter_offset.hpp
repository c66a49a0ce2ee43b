// A handle's view of one monotonic integer.
#pragma once

#include <utility>

#include "core/storage/values.hpp"

namespace mpit::core {

/// The state is one word, so every operation is lock-free, and may interrupt any other. Each takes
/// `sample(Word &)`, which reads the counter and returns a code.
class CounterOffset {
 public:
  /// For a handle that has not been issued.
  void clear() {
    word_.store(0, release);
    rest_.store(0, release);
  }

  /// Starts or stops. Sets `changed` if the state changed.
  template <class Sample>
  [[gnu::always_inline]] int set_running(bool running, const Sample &sample, bool &changed) {
    for (Word word = word_.load(acquire), now = 0; !(word & started_bit) == running;) {
      if (const int code = sample(now)) return code;
      if (word_.compare_exchange_weak(word, toggled(word, now))) {
        changed = true;
        break;
      }
    }
    return MPIT_SUCCESS;
  }

  /// The same for a 64-bit counter, while no other writer can run.
  void set_running_exclusively(bool running, const Word &source) {
    if (const Word word = word_.load(acquire); !(word & started_bit) == running)
      word_.store(toggled(word, __atomic_load_n(&source, __ATOMIC_ACQUIRE)), release);
  }

  /// Reads the value of a 64-bit counter. Returns false after a concurrent change; then call
  /// `read`.
  bool peek(const Word &source, Word &result) const {
    const Word word = word_.load(acquire);
    const Word now = __atomic_load_n(&source, __ATOMIC_ACQUIRE);
    result = value(word, now) + rest_.load(acquire);
    return word_.load(acquire) == word;
  }

  template <class Sample>
  int read(const Variable &variable, ToolApi api, const Sample &sample, void *buffer) const {
    for (Word word = word_.load(acquire), now = 0;;) {
      if (word & started_bit)
        if (const int code = sample(now)) return code;
      const Word rest = rest_.load(acquire);
      if (const Word sampled_under = std::exchange(word, word_.load(acquire));
          sampled_under == word)
        return export_value(variable, api, value(word, now), rest, buffer);
    }
  }

  /// Sets the value to `written`, or to 0 if that is null. Stores the previous value at `old`, if
  /// not null.
  template <class Sample>
  int replace(const Variable &variable, ToolApi api, const Sample &sample, const void *written,
              void *old) {
    Word next = 0;
    Word rest = 0;
    if (written && !split(Converter(variable, api), variable.in_ticks, written, next, rest))
      return MPIT_ERR_INVALID;
    Word word = word_.load(acquire);
    Word now = 0;
    do {
      if (word & started_bit)
        if (const int code = sample(now)) return code;
    } while (
        !word_.compare_exchange_weak(word, word & started_bit ? (next - now) | started_bit : next));
    if (rest || rest_.load(acquire)) rest = rest_.exchange(rest);
    return old ? export_value(variable, api, value(word, now), rest, old) : MPIT_SUCCESS;
  }

 private:
  static constexpr Word started_bit = Word{1} << 63;

  static Word value(Word word, Word now) {
    return word & started_bit ? (word + now) & ~started_bit : word;
  }

  static Word toggled(Word word, Word now) {
    return word & started_bit ? value(word, now) : (word - now) | started_bit;
  }

  static bool split(const Converter &converter, bool in_ticks, const void *written, Word &next,
                    Word &rest) {
    if (!converter.accepts(1, written)) return false;
    const Word whole = converter.import_value(written, 0);
    next = whole & ~started_bit;
    rest =
        in_ticks
            ? to_word(static_cast<double>(converter.number(written, 0)) - support::to_seconds(next))
            : whole & started_bit;
    return true;
  }

  static int export_value(const Variable &variable, ToolApi api, Word value, Word rest,
                          void *buffer) {
    if (variable.in_ticks) {
      const double seconds = support::to_seconds(value) + from_word<double>(rest);
      std::memcpy(buffer, &seconds, sizeof seconds);
      return MPIT_SUCCESS;
    }
    return Converter(variable, api).export_value((value + rest) & get_width_mask(variable), buffer);
  }

  /// started_bit, and the value while stopped or the value minus the counter while started.
  std::atomic<Word> word_{0};
  /// The part of a written value that does not fit `word_`: its top bit, or a fraction of a tick.
  std::atomic<Word> rest_{0};
};

}  // namespace mpit::core
