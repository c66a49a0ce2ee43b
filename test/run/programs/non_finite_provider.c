/* A library that publishes values that are not finite, as it is loaded. */
#include <math.h>
#include <mpit/provider.h>

static double residual = NAN, bound = -INFINITY;

[[gnu::constructor]] static void publish(void) {
  const mpit_provider provider = mpit_provider_create("solver");
  MPIT_PERFVAR(provider, "residual", GENERIC, "Residual", MPIT_AT(residual));
  MPIT_PERFVAR(provider, "bound", GENERIC, "Lower bound", MPIT_AT(bound));
}
