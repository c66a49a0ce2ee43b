// Calls that create and free datatypes, and that pack data with them.
#include "adapter/handlers/common.hpp"

namespace mpit::adapter {
namespace {

void add_derived_type(auto &context, const TypeArgument &base) {
  if (!context.invoke()) return;
  Datatype &datatype = table<Datatype>.add(*context.template get_argument<-1>());
  datatype.base = base.get_if_known();
  on_object_create(datatype, context.call.site);
}

constexpr auto derive_type = [](auto &context, auto...) {
  add_derived_type(context, TypeArgument{context.template get_argument<-2>()});
};

constexpr auto resize_type = [](auto &context, TypeArgument base, auto...) {
  add_derived_type(context, base);
};

constexpr auto create_struct = [](auto &context, MPI_Count count, Unused, Unused,
                                  const MPI_Datatype *fields, MPI_Datatype *created) {
  if (!context.invoke()) return;
  Datatype &datatype = table<Datatype>.add(*created);
  for (MPI_Count i = 0; i < count; ++i) {
    Datatype *field = table<Datatype>.find(fields[i]);
    const bool is_repeat = i > 0 && fields[i] == fields[i - 1];
    if (field && field != &datatype && field->ownership != Ownership::predefined && !is_repeat) {
      datatype.fields.emplace_back(field);
    }
  }
  on_object_create(datatype, context.call.site);
};

constexpr auto create_fortran_type = [](auto &context, auto...) {
  if (context.invoke())
    table<Datatype>.add_or_share(*context.template get_argument<-1>(), context.call.site,
                                 Ownership::borrowed);
};

/// How many datatypes MPI_Type_get_contents has returned.
[[gnu::noinline]] MPI_Count count_contents(MPI_Datatype handle) {
  const UnlockGuard unlocked;
  int combiner = 0;
  if (pmpi.Type_get_envelope_c) {
    MPI_Count integers = 0, addresses = 0, large_counts = 0, types = 0;
    pmpi.Type_get_envelope_c(handle, &integers, &addresses, &large_counts, &types, &combiner);
    return types;
  }
  int integers = 0, addresses = 0, types = 0;
  pmpi.Type_get_envelope(handle, &integers, &addresses, &types, &combiner);
  return types;
}

constexpr auto get_contents = [](auto &context, MPI_Datatype handle, auto...) {
  if (!context.invoke()) return;
  const MPI_Datatype *contents = context.template get_argument<-1>();
  for (MPI_Count i = 0, count = count_contents(handle); i < count; ++i) {
    table<Datatype>.add_or_share(contents[i], context.call.site);
  }
};

void count_local_use(CallOrigin origin, MPI_Count count, const TypeArgument &type) {
  if (count <= 0) return;
  const uint64_t bytes = get_bytes(count, type);
  type->count_use(bytes);
  count_bytes(origin, bytes);
}

template <int count_index, int type_index>
constexpr auto pack = [](auto &context, auto...) {
  const TypeArgument type{context.template get_argument<type_index>()};
  if (context.invoke())
    count_local_use(context.call, context.template get_argument<count_index>(), type);
};

constexpr auto reduce_local = [](auto &context, Unused, Unused, MPI_Count count, TypeArgument type,
                                 HandleArgument<Operator> op) {
  if (!context.invoke()) return;
  count_local_use(context.call, count, type);
  op->uses.add();
};

}  // namespace

void add_datatype_wrappers(WrapperTable &wrappers) {
#include "functions/datatypes.inc"
}

}  // namespace mpit::adapter
