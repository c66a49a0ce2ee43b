// Windows and one-sided communication. Traffic counts at the origin, when it is started.
#include "adapter/handlers/common.hpp"
#include "measurement/hooks/data_access.hpp"

namespace mpit::adapter {
namespace {

using WindowArgument = HandleArgument<Window>;

/// A buffer at the origin.
struct OriginBuffer {
  MPI_Count count = 0;
  const TypeArgument *type = nullptr;

  uint64_t count_use() const {
    if (count <= 0) return 0;
    const uint64_t bytes = get_bytes(count, *type);
    (*type)->count_use(bytes);
    return bytes;
  }
};

struct Access {
  const WindowArgument &window;
  int target;
  OriginBuffer written, read;
  const TypeArgument &target_type;
  const HandleArgument<Operator> *op = nullptr;

  void run(auto &context, auto... request) const {
    if (!context.invoke()) return;
    (add_access_request(context.call, *request), ...);
    if (target == MPI_PROC_NULL) return;
    const uint64_t written_bytes = written.count_use();
    const uint64_t read_bytes = read.count_use();
    on_window_access(context.call, *window, written_bytes, read_bytes);
    if (op) (*op)->uses.add();
  }

 private:
  [[gnu::noinline]] void add_access_request(CallOrigin origin, MPI_Request handle) const {
    auto details = make_details(*window);
    for (const TypeArgument *type : {written.type, read.type, &target_type}) {
      if (type && type->get_if_known()) details->datatypes.emplace_back(type->get_if_known(), 0);
    }
    add_request(origin, handle, {}, std::move(details));
  }
};

constexpr auto put = [](auto &context, Unused, MPI_Count count, TypeArgument type, int target,
                        Unused, Unused, TypeArgument target_type, WindowArgument window,
                        auto... request) {
  Access{window, target, {count, &type}, {}, target_type}.run(context, request...);
};

constexpr auto get = [](auto &context, Unused, MPI_Count count, TypeArgument type, int target,
                        Unused, Unused, TypeArgument target_type, WindowArgument window,
                        auto... request) {
  Access{window, target, {}, {count, &type}, target_type}.run(context, request...);
};

constexpr auto accumulate = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                               int target, Unused, Unused, TypeArgument target_type,
                               HandleArgument<Operator> op, WindowArgument window,
                               auto... request) {
  Access{window, target, {count, &type}, {}, target_type, &op}.run(context, request...);
};

constexpr auto get_accumulate = [](auto &context, Unused, MPI_Count count, TypeArgument type,
                                   Unused, MPI_Count result_count, TypeArgument result_type,
                                   int target, Unused, Unused, TypeArgument target_type,
                                   HandleArgument<Operator> op, WindowArgument window,
                                   auto... request) {
  const OriginBuffer written = op.handle == MPI_NO_OP ? OriginBuffer{} : OriginBuffer{count, &type};
  Access{window, target, written, {result_count, &result_type}, target_type, &op}.run(context,
                                                                                      request...);
};

constexpr auto fetch_and_op = [](auto &context, auto origin, auto result, MPI_Datatype type,
                                 int target, MPI_Aint displacement, MPI_Op op, MPI_Win window) {
  get_accumulate(context, origin, 1, type, result, 1, type, target, displacement, 1, type, op,
                 window);
};

constexpr auto compare_and_swap = [](auto &context, Unused, Unused, Unused, TypeArgument type,
                                     int target, Unused, WindowArgument window) {
  Access{window, target, {1, &type}, {1, &type}, type}.run(context);
};

// Synchronisation

constexpr auto synchronize = [](auto &context, auto...) {
  invoke_on(context, WindowArgument{context.template get_argument<-1>()});
};

constexpr auto open_epoch = [](auto &context, HandleArgument<Group> group, Unused,
                               WindowArgument window) {
  if (invoke_on(context, window)) group->uses.add();
};

constexpr auto test_epoch = [](auto &context, WindowArgument window, int *flag) {
  if (invoke_on(context, window) && !*flag) on_empty_poll(context.call);
};

template <int comm_index>
constexpr auto create_window = [](auto &context, auto...) {
  const CommArgument comm{context.template get_argument<comm_index>()};
  if (!context.invoke()) return;
  Window &window = table<Window>.add(*context.template get_argument<-1>());
  window.comm = comm;
  on_object_create(window, context.call.site);
};

}  // namespace

void add_one_sided_wrappers(WrapperTable &wrappers) {
#include "functions/one_sided.inc"
}

}  // namespace mpit::adapter
