// The adapter's entry point, through which the loader binds it to an MPI library.
#include "adapter/dispatch/wrappers.hpp"
#include "adapter/importer/lifecycle.hpp"
#include "adapter/objects/hints.hpp"
#include "adapter/objects/predefined.hpp"
#include "adapter/world/synchronization.hpp"
#include "measurement/base/publisher.hpp"
#include "measurement/startup.hpp"

// After the ABI's header, since it includes mpi.h.
#include <mpit/mpi.h>

namespace mpit::adapter {
namespace {

/// MPI_T_* and MPIT_MPI_Resource_* are implemented here, whether or not the library has them.
void add_tool_functions(void **wrappers) {
#define MPIT_TOOL_FUNCTION(name)                                                               \
  wrappers[std::to_underlying(Symbol::name)] = wrappers[std::to_underlying(Symbol::P##name)] = \
      reinterpret_cast<void *>(&P##name);
#include "functions/tools.inc"
}

void publish_library() {
  const Publisher basic;
  Publisher::add_category("library", "The MPI library of this process");
  basic.add_generic("library.name", ValueLocation{library.version->name.c_str()},
                    "Its name, such as MPICH or Open MPI");
  basic.add_generic("library.version", ValueLocation{library.version->version.c_str()},
                    "Its version");
  basic.add_generic("library.path", ValueLocation{library.loader->library_path},
                    "The file that it was loaded from");
}

const char *bind_library(const loader::LoaderServices &loader, void **wrappers) noexcept try {
  connect_library(loader);
  if (!library.quirks.is_supported) return "is too old. mpit needs Open MPI 3.0 or later.";

  std::copy_n(loader.next_functions, symbol_count, next_functions);
  add_tool_functions(wrappers);
  WrapperTable table{wrappers};
  for (const auto add_wrappers :
       {add_collective_wrappers, add_communicator_wrappers, add_completion_wrappers,
        add_datatype_wrappers, add_file_wrappers, add_lifecycle_wrappers, add_one_sided_wrappers,
        add_point_to_point_wrappers, add_small_object_wrappers}) {
    add_wrappers(table);
  }

  // The adapter has its own unwinder, which must be initialised before another one, unwinding for
  // an exception from one of the application's callbacks, calls into it.
  find_application_frame(nullptr);

  start_measurement(table.get_functions(), {.file = sizeof(MPI_File), .other = sizeof(MPI_Comm)});
  add_predefined_objects();
  publish_library();
  publish_synchronization_switches();
  publish_hints();
  importer::publish();
  return nullptr;
} catch (const std::bad_alloc &) {
  return "could not be bound for lack of memory.";
}

}  // namespace

extern "C" [[gnu::visibility("default")]] constinit const loader::AdapterDescriptor mpit_adapter{
    .bind = bind_library};

}  // namespace mpit::adapter
