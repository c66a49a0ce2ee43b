// What the MPI_T_* sources need for the info objects that they take and return.
#include "adapter/importer/quirks.hpp"
#include "adapter/objects/handle_argument.hpp"

using namespace mpit::adapter;

int mpit_t_use_info(MPI_Info info, int (*use)(MPI_Info info, void *context), void *context) try {
  // The library ends the job for a handle that it does not know.
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  if (info != MPI_INFO_NULL && mpit_backend_get_resource(&info, MPIT_BIND_MPI_INFO, &resource)) {
    return MPIT_ERR_INVALID;
  }
  if (!importer::has_info_objects()) return MPIT_ERR_CANTINIT;
  const UncountedScope uncounted;
  return use(info, context);
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

// The new object is adopted, so that a tool can pass it back.
int PMPI_Info_create(MPI_Info *info) {
  const int code = pmpi.Info_create(info);
  if (code != MPI_SUCCESS) return code;
  const LockGuard locked;
  *HandleArgument<Info>{*info};
  return code;
}

int PMPI_Info_get_nkeys(MPI_Info info, int *key_count) {
  return pmpi.Info_get_nkeys(info, key_count);
}
