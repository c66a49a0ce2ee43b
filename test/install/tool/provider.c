/* Needs no MPI: publishes a counter, and prints what a tool reads from it. */
#include <mpit/provider.h>
#include <stdio.h>

int main(void) {
  int index;
  unsigned long long value = 0;
  MPIT_Perfvar_session session;
  MPIT_Perfvar_handle handle;
  const mpit_counter packets = mpit_counter_create(mpit_provider_create("net"), "packets", "Sent");
  if (MPIT_Init() || MPIT_Perfvar_get_index("net.packets", &index) ||
      MPIT_Perfvar_session_create(&session) ||
      MPIT_Perfvar_handle_allocate(session, index, MPIT_MPI_RESOURCE_NULL, &handle) ||
      MPIT_Perfvar_start(session, handle))
    return 1;
  mpit_counter_add(packets, 7);
  MPIT_Perfvar_read(session, handle, &value);
  printf("%llu packets\n", value);
  return 0;
}
