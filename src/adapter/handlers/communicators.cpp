// Calls that create, change and free communicators.
#include "adapter/handlers/common.hpp"

namespace mpit::adapter {
namespace {

/// How a communicator was created.
struct Creation {
  Communicator *parent = nullptr;  // the one that all its members created it from
  /// Set if only the new members make the call. Otherwise it is collective over the parent.
  std::optional<uint64_t> tag{};
  bool is_duplicate = false;
  bool is_pending = false;
  IntrusivePtr<ErrorHandler> error_handler{};  // by default the parent's
  MPI_Info info = MPI_INFO_NULL;
  Ownership ownership = Ownership::owned;
};

[[gnu::noinline]] Communicator *add_communicator(CallSite *site, MPI_Comm handle,
                                                 const Creation &creation) {
  Communicator *parent = creation.parent;
  const uint64_t seed =
      creation.tag
          ? combine_hash(parent ? parent->identity.value : totals.is_spawned.value, *creation.tag)
          : parent->count_constructor_call();
  if (handle == MPI_COMM_NULL) return nullptr;
  Communicator &comm = table<Communicator>.add(handle, creation.ownership);
  creation.is_duplicate ? comm.describe_as(*parent) : describe(comm);
  creation.tag ? comm.reserve_identity(seed) : comm.set_identity(seed);
  comm.error_handler =
      creation.error_handler || !parent ? creation.error_handler : parent->error_handler;
  comm.creation_site_index.set(call_sites.get_index(site));
  comm.is_pending = creation.is_pending;
  read_assertions(comm, creation.info);
  count_creation(comm, site);
  if (!comm.is_pending) report_creation(comm);
  return &comm;
}

/// Adds the communicator that the argument at `index` returns.
template <int index = -1>
void add_result(auto &context, const Creation &creation) {
  add_communicator(context.call.site, *context.template get_argument<index>(), creation);
}

/// The same for a string tag in every process.
[[gnu::noinline]] uint64_t hash_tag(std::string_view tag) {
  return std::ranges::fold_left(tag, uint64_t{0}, combine_hash);
}

constexpr auto duplicate_with_hints = [](auto &context, CommArgument comm, MPI_Info info, Unused) {
  if (context.invoke()) add_result(context, {.parent = &*comm, .is_duplicate = true, .info = info});
};

constexpr auto duplicate = [](auto &context, MPI_Comm comm, MPI_Comm *created) {
  duplicate_with_hints(context, comm, MPI_INFO_NULL, created);
};

// The library returns the handle at once, and a duplicate needs no query before it is ready.
constexpr auto post_duplicate_with_hints = [](auto &context, CommArgument comm, MPI_Info info,
                                              MPI_Comm *created, MPI_Request *request) {
  if (!context.invoke()) return;
  Communicator *copy =
      add_communicator(context.call.site, *created,
                       {.parent = &*comm, .is_duplicate = true, .is_pending = true, .info = info});
  // The site counts one type of object, which is the communicator.
  add_request({context.call.function}, *request,
              {.kind = copy ? Operation::comm_duplicate : Operation::other, .comm = comm},
              copy ? make_details(*copy) : nullptr);
};

constexpr auto post_duplicate = [](auto &context, MPI_Comm comm, MPI_Comm *created, auto request) {
  post_duplicate_with_hints(context, comm, MPI_INFO_NULL, created, request);
};

constexpr auto derive_comm = [](auto &context, CommArgument comm, auto...) {
  if (context.invoke()) add_result(context, {.parent = &*comm});
};

template <int info_index>
constexpr auto derive_comm_with_hints = [](auto &context, CommArgument comm, auto...) {
  if (!context.invoke()) return;
  add_result(context, {.parent = &*comm, .info = context.template get_argument<info_index>()});
};

constexpr auto derive_from_group = [](auto &context, CommArgument comm, HandleArgument<Group> group,
                                      auto... rest) {
  if (!context.invoke()) return;
  group->uses.add();
  Creation creation{.parent = &*comm};
  if constexpr (sizeof...(rest) == 2) creation.tag = context.template get_argument<2>();
  add_result(context, creation);
};

constexpr auto create_from_group = [](auto &context, HandleArgument<Group> group, const char *tag,
                                      MPI_Info info, HandleArgument<ErrorHandler> error_handler,
                                      Unused) {
  if (!context.invoke()) return;
  group->uses.add();
  add_result(context, {.tag = hash_tag(tag), .error_handler = error_handler, .info = info});
};

constexpr auto create_intercomm_from_groups =
    [](auto &context, MPI_Group local, Unused, HandleArgument<Group> remote, Unused, auto... rest) {
      create_from_group(context, local, rest...);
      if (context.has_succeeded() && remote.get_if_known()) remote->uses.add();
    };

/// Its two groups have no parent in common, and only their leaders have a tag.
template <int comm_index, int created_index>
constexpr auto create_intercomm = [](auto &context, auto...) {
  const CommArgument local{context.template get_argument<comm_index>()};
  if (!context.invoke()) return;
  add_result<created_index>(context, {.tag = 0, .error_handler = local->error_handler});
};

constexpr auto join_socket = [](auto &context, Unused, Unused) {
  if (context.invoke()) add_result(context, {.tag = 0});
};

// Every call returns the same handle, and one free ends them all.
constexpr auto get_parent = [](auto &context, MPI_Comm *parent) {
  if (!context.invoke() || CommArgument{*parent}.get_if_known()) return;
  add_result(context, {.tag = 0, .ownership = Ownership::borrowed});
};

// The library may shorten a name, so it is asked for it.
constexpr auto set_name = [](auto &context, CommArgument comm, Unused) {
  if (!context.invoke()) return;
  char name[MPI_MAX_OBJECT_NAME] = "";
  int length = 0;
  run_unlocked([&] { pmpi.Comm_get_name(comm.handle, name, &length); });
  comm->set_name(name);
};

constexpr auto set_assertions = [](auto &context, CommArgument comm, MPI_Info info) {
  if (!context.invoke()) return;
  read_assertions(*comm, info);
  emit_hint_event(*comm);
};

}  // namespace

void add_communicator_wrappers(WrapperTable &wrappers) {
#include "functions/communicators.inc"
}

}  // namespace mpit::adapter
