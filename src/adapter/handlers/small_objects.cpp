// Groups, info objects, operators, error handlers and keyvals.
#include "adapter/handlers/common.hpp"

namespace mpit::adapter {
namespace {

constexpr auto select_members = [](auto &context, HandleArgument<Group> group, auto... rest) {
  return_handle<Group>(context, rest...);
  if (context.has_succeeded()) group->uses.add();
};

constexpr auto combine_groups = [](auto &context, MPI_Group first, HandleArgument<Group> second,
                                   auto created) {
  select_members(context, first, created);
  if (context.has_succeeded()) second->uses.add();
};

// Tools pass info objects of their own to MPI_T, which takes only those that mpit knows.
constexpr WithUncounted return_info{
    return_handle<Info>, [](auto forward, auto... arguments) {
      const int result = forward();
      if (result != MPI_SUCCESS) return result;
      try {
        const LockGuard locked;
        *HandleArgument<Info>{*std::get<sizeof...(arguments) - 1>(std::tuple{arguments...})};
      } catch (const std::bad_alloc &) {
        report_out_of_memory();
      }
      return result;
    }};

constexpr auto create_operator = [](auto &context, auto...) {
  wrap_callbacks(context.template get_argument<0>());
  if (!context.invoke()) return;
  on_object_create(table<Operator>.add(*context.template get_argument<-1>()), context.call.site);
};

constexpr auto create_error_handler = [](auto &context, Unused, auto... rest) {
  Trampoline trampoline{context.template get_argument<0>()};
  // MPICH's extension, which has more parameters, passes the error code by value.
  if (sizeof...(rest) == 1) trampoline.detect_suppressed_errors();
  if (!context.invoke()) return;
  ErrorHandler &handler = table<ErrorHandler>.add(*context.template get_argument<-1>());
  trampoline.count_invocations(handler.invocations);
  handler.trampoline = std::move(trampoline);
  on_object_create(handler, context.call.site);
};

template <class T>
constexpr auto set_error_handler =
    [](auto &context, HandleArgument<T> object, HandleArgument<ErrorHandler> handler) {
      if (context.invoke()) object->error_handler = handler;
    };

constexpr auto create_keyval = [](auto &context, auto...) {
  wrap_callbacks(context.template get_argument<0>(), context.template get_argument<1>());
  context.invoke();
};

}  // namespace

void add_small_object_wrappers(WrapperTable &wrappers) {
#include "functions/small_objects.inc"
}

}  // namespace mpit::adapter
