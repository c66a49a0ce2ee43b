// Info hints of communicators, windows and files, as bound control variables.
#pragma once

#include "adapter/library/handles.hpp"

namespace mpit::adapter {

void publish_hints();

/// Reads the assertions in an info object that the library has accepted for `comm`.
/// Needs the measurement lock, which it releases meanwhile.
void read_assertions(Communicator &comm, MPI_Info info);

/// Emits mpit.hint.changed. Needs the measurement lock.
void emit_hint_event(Object &object);

}  // namespace mpit::adapter
