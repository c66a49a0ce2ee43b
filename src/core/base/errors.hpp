// Translation of exceptions to return codes.
#pragma once

#include <cxxabi.h>
#include <mpit.h>

#include <new>
#include <string>

namespace mpit::core {

/// Thrown when a provider's declaration is invalid.
struct DeclarationError {
  int code;
  std::string reason;
};

/// Throws a DeclarationError unless `condition` is true.
inline void require(bool condition, const char *reason, int code = MPIT_ERR_INVALID) {
  if (!condition) throw DeclarationError{code, reason};
}

/// Returns the result of `action`, or the code for its exception. Thread cancellation propagates.
template <class Action>
int translate_exceptions(Action &&action) {
  try {
    return action();
  } catch (const std::bad_alloc &) {
    return MPIT_ERR_MEMORY;
  } catch (const abi::__forced_unwind &) {
    throw;
  } catch (...) {
    return MPIT_ERR_INVALID;
  }
}

/// Runs a provider's callback, and maps an exception or an unknown result to an MPIT_* code.
template <class Callback, class... Arguments>
int call_provider(Callback *callback, Arguments... arguments) {
  const int code = translate_exceptions([&] { return callback(arguments...); });
  return code >= 0 && code < MPIT_ERR_COUNT ? code : MPIT_ERR_INVALID;
}

/// Runs a callback that has no result, and discards its exceptions.
template <class Callback, class... Arguments>
void invoke_callback(Callback *callback, Arguments... arguments) {
  translate_exceptions([&] {
    callback(arguments...);
    return MPIT_SUCCESS;
  });
}

}  // namespace mpit::core
