// From a wrapper to its handler. MPI_X and PMPI_X both have a wrapper, which forwards to the next
// function of its own name. Only a thread's outermost call counts.
#pragma once

#include <algorithm>

#include "adapter/dispatch/call_context.hpp"
#include "adapter/objects/handle_argument.hpp"

namespace mpit::adapter {

/// Prepares this thread for its first call. False if memory has run out.
bool attach_thread() noexcept;

/// Serves any call. All functions of one handler and signature share it. They jump to it, so that
/// its return address is the application's.
template <const auto &handler, class... Arguments>
[[gnu::noinline, gnu::flatten]] int dispatch_general(Arguments... arguments) {
  ThreadState &thread = *this_thread;
  thread.lock();
  return run_handler<handler, Path::general, Arguments...>(
      thread, thread.entry.value, nullptr, {__builtin_return_address(0), __builtin_dwarf_cfa()},
      arguments...);
}

/// The same handler, compiled for one frequent function with the clock off, and again with it on.
/// It calls nothing before the library, and so leaves a new object or call site to the general
/// path. The thread holds the lock through its bias, and its handles have been looked up.
template <const auto &handler, EntryPoint entry, class... Arguments>
int dispatch_fast(ThreadState &thread, ReturnAddress caller, auto... arguments) {
  if ((is_described(arguments) && ...)) [[likely]] {
    if (__builtin_expect_with_probability(mode.is_counting_only(), true, 0.6))  // neither is rare
      return run_handler<handler, Path::counting, Arguments...>(thread, entry, nullptr, {},
                                                                arguments...);
    const bool needs_site = __builtin_expect(is_positive(mode.call_sites.value), true);
    CallSite *site = needs_site ? call_sites.find(caller, get_function(entry)) : nullptr;
    if (mode.allows_timed_fast_path() && (site || !needs_site)) [[likely]]
      return run_handler<handler, Path::timed, Arguments...>(thread, entry, site, {}, arguments...);
  }
  return dispatch_general<handler>(static_cast<Arguments>(arguments)...);
}

/// What a wrapper tells dispatch_slow(), besides its arguments.
struct PendingDispatch {
  EntryPoint entry;
  void *caller;
};
extern __thread PendingDispatch pending_dispatch __attribute__((tls_model("initial-exec")));

/// Whether a binding may make this call for its own purposes: MPICH's mpi_f08 creates a datatype
/// for each strided buffer, and MPICH 5 describes Fortran's types to the library in an info object.
constexpr bool may_be_internal_to_binding(EntryPoint entry) {
  constexpr Function functions[] = {Function::Type_contiguous, Function::Type_create_hvector,
                                    Function::Type_commit,     Function::Type_free,
                                    Function::Info_create,     Function::Info_free};
  return is_profiling_symbol(get_symbol_index(entry)) &&
         std::ranges::contains(functions, get_function(entry));
}

/// Whether a call that takes the slow path is the application's.
bool is_application_call(PendingDispatch call) noexcept;

/// Serves a thread's first call, a nested call, and one that may be internal to a binding.
template <const auto &handler, class... Arguments>
[[gnu::noinline]] int dispatch_slow(Arguments... arguments) {
  const PendingDispatch call = pending_dispatch;
  const auto forward = [&] { return get_next_function<Arguments...>(call.entry)(arguments...); };
  if (this_thread == &uninitialized_thread && !attach_thread()) return forward();

  if (is_application_call(call)) {
    const CallbackScope scope;
    this_thread->entry.set(call.entry);
    return dispatch_general<handler>(arguments...);
  }
  const UncountedScope uncounted;
  if constexpr (requires { handler.uncounted; }) {
    return handler.uncounted(forward, arguments...);
  } else {
    return forward();
  }
}

/// For each parameter of a function, the class of the object that it names, or void.
template <class...>
struct Classes {};

/// The body of a wrapper.
template <const auto &handler, EntryPoint entry, bool has_fast_path, class... Class,
          class... Arguments>
int dispatch(ReturnAddress caller, Classes<Class...> /*classes*/, Arguments... arguments) {
  ThreadState &thread = *this_thread;
  if (std::bool_constant<may_be_internal_to_binding(entry)>{} || thread.entry.value != outside_mpi)
      [[unlikely]] {
    pending_dispatch = {entry, caller.address};
    return dispatch_slow<handler>(arguments...);
  }
  thread.entry.set(entry);
  if constexpr (has_fast_path) {
    if (thread.try_lock()) [[likely]]
      return dispatch_fast<handler, entry, Arguments...>(thread, caller,
                                                         look_up<Class>(arguments)...);
  }
  return dispatch_general<handler>(arguments...);
}

}  // namespace mpit::adapter
