// The application's callbacks run inside MPI, yet the calls that they make count. So the MPI
// library is given a trampoline in place of each, which marks the thread as being in the
// application. Everything here needs the measurement lock.
#pragma once

#include "measurement/base/shared_value.hpp"

namespace mpit::measurement {

/// Any callback of MPI's, in any language.
using Callback = void (*)();

/// A trampoline that belongs to one object, and so can count its invocations.
class Trampoline {
 public:
  Trampoline() = default;
  Trampoline(const Trampoline &) = delete;
  Trampoline &operator=(Trampoline &&other) noexcept;
  ~Trampoline();

  /// Replaces `callback` by a function that forwards its arguments. It stays as it is if it is a
  /// constant such as null, or if there are no trampolines left.
  explicit Trampoline(Callback &callback);

  /// Counts the invocations for as long as this exists.
  void count_invocations(Counter &invocations);

  /// For a callback whose second parameter points to an error code: calls note_suppressed_error()
  /// whenever it changes that code to 0.
  void detect_suppressed_errors();

  struct Slot;

 private:
  Slot *slot_ = nullptr;
};

/// Replaces callbacks by trampolines that count nothing, and that others may share.
void wrap_callbacks(auto &...callbacks) { (static_cast<void>(Trampoline{callbacks}), ...); }

}  // namespace mpit::measurement
