#include "adapter/dispatch/dispatch.hpp"

namespace mpit::adapter {

constinit void *next_functions[symbol_count]{};
__thread PendingDispatch pending_dispatch;

bool attach_thread() noexcept try {
  ThreadState::get_current();
  return true;
} catch (const std::bad_alloc &) {
  report_out_of_memory();
  return false;
}

bool is_application_call(PendingDispatch call) noexcept {
  const CallerKind caller = classify_caller(call.caller);
  // The library never calls its bindings, so a nested call from one is a Fortran callback's.
  if (this_thread->entry.value != outside_mpi) return caller == CallerKind::binding;
  return caller != CallerKind::binding_helper || !may_be_internal_to_binding(call.entry);
}

}  // namespace mpit::adapter
