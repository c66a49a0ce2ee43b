#include "binding.h"

/* The core is always thread-safe, so every level is provided and none changes its behaviour. */
MPIT_T_DEFINE(init_thread, int required, int *provided) {
  const int levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                        MPI_THREAD_MULTIPLE};
  if (!provided || MPIT_T_FIND(levels, required) < 0) return MPI_T_ERR_INVALID;
  const int code = mpit_backend_init();
  if (!code) *provided = required;
  return mpit_t_codes[code];
}

MPIT_T_DEFINE(finalize, void) { return mpit_t_codes[mpit_backend_finalize()]; }
