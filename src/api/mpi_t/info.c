/* The only MPI calls of the MPI_T_* sources. Events have no hints, so info objects that a tool
 * passes are only validated, and those that it receives are empty. */
#include "binding.h"

static int validate_info(MPI_Info info, void *context) {
  (void)context;
  int key_count;
  return PMPI_Info_get_nkeys(info, &key_count) == MPI_SUCCESS ? MPIT_SUCCESS : MPIT_ERR_INVALID;
}

int mpit_t_check_info(MPI_Info info) {
  const int state = mpit_backend_check_initialized();
  return state || info == MPI_INFO_NULL ? state : mpit_t_use_info(info, validate_info, NULL);
}

static int create_info(MPI_Info info, void *output) {
  if (PMPI_Info_create(&info) != MPI_SUCCESS) return MPIT_ERR_MEMORY;
  *(MPI_Info *)output = info;
  return MPIT_SUCCESS;
}

int mpit_t_create_info(MPI_Info *info) {
  if (!info) return MPIT_SUCCESS;
  const int code = mpit_t_use_info(MPI_INFO_NULL, create_info, info);
  if (code != MPIT_ERR_CANTINIT) return code;
  /* The MPI library cannot create info objects now; the call's other outputs are still valid. */
  *info = MPI_INFO_NULL;
  return MPIT_SUCCESS;
}
