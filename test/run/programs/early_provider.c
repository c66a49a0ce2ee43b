/* A library that publishes a sum of its own among the layer's mpit.comm.*, as it is loaded. */
#include <mpit/provider.h>

static int count_reads(void *context, void *object, void *value) {
  (void)context, (void)object;
  static _Atomic unsigned long long reads;
  *(unsigned long long *)value = ++reads;
  return MPIT_SUCCESS;
}

__attribute__((constructor)) static void publish(void) {
  MPIT_PERFVAR(mpit_provider_create(""), "mpit.comm.reads", EVENT_COUNTER, "Number of reads",
               .bind = MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR, .get = count_reads);
}
