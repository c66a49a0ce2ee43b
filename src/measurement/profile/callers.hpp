// Classifies the code that a return address lies in.
#pragma once

#include <cstdint>

namespace mpit::measurement {

enum class CallerKind : uint8_t {
  other,           // the application, a tool or the MPI library
  binding,         // a Fortran or C++ binding's form of an MPI function
  binding_helper,  // other code of a binding, such as creates a datatype for a strided buffer
  adapter,         // mpit itself
};

/// Where a call returns to, and the stack pointer there.
struct ReturnAddress {
  void *address;
  void *stack;
};

/// Classifies a return address. Call it without the measurement lock.
CallerKind classify_caller(void *address) noexcept;

/// The nearest frame of this thread, from the one that resumes at `address` outwards, that is
/// neither a binding's nor mpit's. It is all null if the stack cannot be unwound.
ReturnAddress find_application_frame(void *address) noexcept;

}  // namespace mpit::measurement
