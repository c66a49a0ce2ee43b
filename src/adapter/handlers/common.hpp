// Handlers and helpers that several files share.
#pragma once

#include "adapter/dispatch/wrappers.hpp"
#include "adapter/importer/lifecycle.hpp"
#include "adapter/objects/hints.hpp"
#include "adapter/objects/status.hpp"
#include "measurement/objects/request_table.hpp"

namespace mpit::adapter {

/// A nonblocking or persistent form has the arguments of the blocking one and then a request; a
/// handler takes those further arguments as its `tail`.
template <class... Tail>
constexpr bool ends_in_request = std::is_same_v<std::tuple<Tail...>, std::tuple<MPI_Request *>>;

/// Makes sure that the library fills in a status, where that is a call's last argument.
class StatusArgument {
 public:
  explicit StatusArgument(auto &context) {
    MPI_Status *&argument = context.template get_argument<-1>();
    if (argument == MPI_STATUS_IGNORE) argument = &own_;
    status_ = argument;
  }

  const MPI_Status *get_pointer() const { return status_; }
  Status operator*() const { return {status_}; }

 private:
  MPI_Status own_;
  const MPI_Status *status_;
};

/// Invokes the library for an operation on `object`, which is charged the time.
template <class T>
bool invoke_on(auto &context, const HandleArgument<T> &object) {
  if (!context.invoke()) return false;
  if (context.is_timed()) object->ticks.add(context.get_ticks());
  return true;
}

/// Adds the request that a call has created; null without memory.
inline Request *add_request(CallOrigin origin, MPI_Request handle, Operation &&operation,
                            std::unique_ptr<RequestDetails> details = {}) {
  const bool has_stable_key = !(abi::start_may_change_handle && operation.is_persistent);
  return requests.add(origin, get_key(handle), std::move(operation), std::move(details),
                      has_stable_key);
}

/// The object that a call is about to free; the library is left to refuse a null pointer.
template <class T>
T *find_at(const Handle<T> *handle) {
  return handle ? table<T>.find(*handle) : nullptr;
}

/// Lets the library's own variables that are bound to an object take their final values.
inline void prepare_free(const Object *object) {
  if (object && object->id) [[unlikely]]
    run_unlocked([&] { importer::before_free(object); });
}

/// The handler of a function that has only its calls and time counted.
inline constexpr auto count_only = [](auto &context, auto...) { context.invoke(); };

/// A call that releases a handle. An uncounted one matters only for an adopted object: such an
/// object is not the application's, and its handle is about to be reused.
template <class T>
constexpr WithUncounted free_handle{[](auto &context, Handle<T> *handle) {
                                      const IntrusivePtr<T> object = find_at<T>(handle);
                                      prepare_free(object.get());
                                      if constexpr (T::needs_description) {
                                        // Another thread's call may be using it for the first time,
                                        // and cannot ask afterwards.
                                        const bool is_shared =
                                            object && object->ownership == Ownership::owned &&
                                            object->has_other_users();
                                        if (is_shared && !object->is_described) describe(*object);
                                      }
                                      if (context.invoke() && object)
                                        table<T>.release_handle(*object);
                                    },
                                    [](auto forward, Handle<T> *handle) {
                                      {
                                        const LockGuard locked;
                                        T *object = find_at<T>(handle);
                                        if (object && object->ownership == Ownership::adopted)
                                          table<T>.release_handle(*object);
                                      }
                                      return forward();
                                    }};

/// A call whose last argument returns a handle, to a new object or to one that is known.
template <class T>
constexpr auto return_handle = [](auto &context, auto...) {
  if (!context.invoke()) return;
  table<T>.add_or_share(*context.template get_argument<-1>(), context.call.site);
};

/// A call that sets hints which mpit does not keep.
template <class T>
constexpr auto set_hints = [](auto &context, HandleArgument<T> object, Unused) {
  if (context.invoke()) emit_hint_event(*object);
};

/// A call whose last argument returns a request that moves no data.
inline constexpr auto post_request = [](auto &context, auto...) {
  if (context.invoke()) add_request(context.call, *context.template get_argument<-1>(), {});
};

}  // namespace mpit::adapter
