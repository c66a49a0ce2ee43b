/* A started handle on one of mpit's variables, through the standard API alone. */
#ifndef METRIC_H
#define METRIC_H

#include <mpi.h>

typedef struct {
  MPI_T_pvar_session session;
  MPI_T_pvar_handle handle;
} Metric;

static inline Metric start_metric(const char *name, int varclass) {
  Metric metric;
  int level, index, count;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  MPI_T_pvar_session_create(&metric.session);
  if (MPI_T_pvar_get_index(name, varclass, &index) != MPI_SUCCESS) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_T_pvar_handle_alloc(metric.session, index, NULL, &metric.handle, &count);
  MPI_T_pvar_start(metric.session, metric.handle);
  return metric;
}

/* The value of a scalar, or of an array of one element. */
static inline unsigned long long read_metric(Metric metric) {
  unsigned long long value = 0;
  MPI_T_pvar_read(metric.session, metric.handle, &value);
  return value;
}

#endif
