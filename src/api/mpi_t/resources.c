/* Turns each declaration of <mpit/mpi.h> into its definition. */
#define MPIT_RESOURCE_FUNCTION(name, Handle, TYPE)                                     \
  __attribute__((visibility("default"))) int PMPIT_MPI_Resource_##name(                \
      const Handle *handle, MPIT_MPI_Resource *resource) {                             \
    return PMPIT_Get_resource(handle, MPIT_MPI_RESOURCE_TYPE_##TYPE, resource);        \
  }                                                                                    \
  __attribute__((weak, alias("PMPIT_MPI_Resource_" #name), visibility("default"))) int \
  MPIT_MPI_Resource_##name(const Handle *handle, MPIT_MPI_Resource *resource)

#include <mpit/mpi.h>
