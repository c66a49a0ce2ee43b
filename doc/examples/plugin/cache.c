/* A plugin that publishes its own variables. They show in `mpit run` reports beside MPI's. */
#include <mpit/provider.h>

enum { SLOTS = 16 };

static mpit_provider provider;
static mpit_counter hits, misses;
static mpit_level used;

__attribute__((constructor)) static void publish(void) {
  provider = mpit_provider_create("cache");
  hits = mpit_counter_create(provider, "hits", "Look-ups that found their key");
  misses = mpit_counter_create(provider, "misses", "Look-ups that did not");
  MPIT_LEVEL(provider, "used", "Slots that hold a key", .address = &used);
}

/* Runs in dlclose. From here on mpit touches nothing of this library; tools keep the last values.
 */
__attribute__((destructor)) static void retire(void) { mpit_provider_retire(provider); }

/* Whether the positive `key` was in the cache; it is afterwards. */
int cache_look_up(int key) {
  static int keys[SLOTS];
  int *slot = &keys[key % SLOTS];
  int found = *slot == key;
  mpit_counter_add(found ? hits : misses, 1);
  if (*slot == 0) mpit_level_add(&used, 1);
  *slot = key;
  return found;
}
