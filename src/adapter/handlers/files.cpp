// MPI-IO. A write counts when it is started; a read when it completes, with what it really read.
#include "adapter/handlers/common.hpp"
#include "measurement/hooks/data_access.hpp"

namespace mpit::adapter {
namespace {

using FileArgument = HandleArgument<File>;

[[gnu::noinline]] void add_file_request(CallOrigin origin, MPI_Request handle, Operation::Kind kind,
                                        File &file, Datatype &datatype, uint64_t bytes) {
  add_request(origin, handle, {.kind = kind, .bytes = bytes, .datatype = &datatype},
              make_details(file));
}

// The `tail` of an access is a status, a request, or nothing for the start of a split collective.

constexpr auto write_file = [](auto &context, FileArgument file, Unused, MPI_Count count,
                               TypeArgument type, auto... tail) {
  if (!invoke_on(context, file)) return;
  const uint64_t bytes = get_bytes(count, type);
  if constexpr (ends_in_request<decltype(tail)...>) {
    add_file_request(context.call, *tail..., Operation::file_write, *file, *type, bytes);
  }
  on_file_write(context.call, *file, *type, bytes);
};

constexpr auto read_file = [](auto &context, FileArgument file, Unused, MPI_Count count,
                              TypeArgument type, auto... tail) {
  if constexpr (ends_in_request<decltype(tail)...>) {
    if (!invoke_on(context, file)) return;
    const uint64_t bytes = get_bytes(count, type);
    add_file_request(context.call, *tail..., Operation::file_read, *file, *type, bytes);
  } else if constexpr (sizeof...(tail)) {
    const StatusArgument status{context};
    if (!invoke_on(context, file)) return;
    const uint64_t bytes = get_bytes(count, type);
    on_file_read(context.call, *file, *type, bytes, (*status).get_bytes());
  } else if (invoke_on(context, file)) {
    const uint64_t bytes = get_bytes(count, type);
    file->split_read = {context.call, type, bytes};
  }
};

template <const auto &access>
constexpr auto at_offset =
    [](auto &context, MPI_File file, Unused, auto... rest) { access(context, file, rest...); };

constexpr auto end_split_read = [](auto &context, FileArgument file, Unused, Unused) {
  const StatusArgument status{context};
  if (!invoke_on(context, file)) return;
  const File::SplitRead read = std::move(file->split_read);
  if (!read.datatype) return;
  on_file_read(read.origin, *file, *read.datatype, read.buffer_bytes, (*status).get_bytes());
};

constexpr auto access_file = [](auto &context, FileArgument file, auto...) {
  invoke_on(context, file);
};

constexpr auto open_file = [](auto &context, CommArgument comm, Unused, Unused, Unused,
                              MPI_File *handle) {
  // An error handler that mpit does not wrap may have hidden a failure.
  if (!context.invoke() || *handle == MPI_FILE_NULL) return;
  File &file = table<File>.add(*handle);
  file.comm = comm;
  file.error_handler = table<File>.find(MPI_FILE_NULL)->error_handler;
  on_object_create(file, context.call.site);
  file.ticks.add(context.get_ticks());
};

constexpr auto close_file = [](auto &context, MPI_File *handle) {
  const IntrusivePtr<File> file = find_at<File>(handle);
  prepare_free(file.get());
  const bool is_closed = context.invoke() || (handle && *handle == MPI_FILE_NULL);
  if (!file || !is_closed) return;
  file->ticks.add(context.get_ticks());
  table<File>.release_handle(*file);
};

constexpr auto set_view = [](auto &context, FileArgument file, Unused, TypeArgument etype,
                             TypeArgument filetype, Unused, MPI_Info info) {
  if (!invoke_on(context, file)) return;
  file->etype = etype;
  file->filetype = filetype;
  if (info != MPI_INFO_NULL) emit_hint_event(*file);
};

constexpr auto get_view = [](auto &context, FileArgument file, Unused, MPI_Datatype *etype,
                             MPI_Datatype *filetype, Unused) {
  if (!invoke_on(context, file)) return;
  table<Datatype>.add_or_share(*etype, context.call.site);
  table<Datatype>.add_or_share(*filetype, context.call.site);
};

constexpr auto register_representation = [](auto &context, auto...) {
  wrap_callbacks(context.template get_argument<1>(), context.template get_argument<2>(),
                 context.template get_argument<3>());
  context.invoke();
};

}  // namespace

void add_file_wrappers(WrapperTable &wrappers) {
#include "functions/files.inc"
}

}  // namespace mpit::adapter
