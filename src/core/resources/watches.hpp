// Tools' callbacks for objects, finalization and new variables.
#pragma once

#include <mpit.h>

#include <cstdint>

namespace mpit::core {

int watch_resources(int type, MPIT_Resource_callback *callback, void *user_data, uint64_t &watch);
int watch_finalize(MPIT_Finalize_callback *callback, void *user_data, uint64_t &watch);
int watch_perfvars(MPIT_Perfvar_callback *callback, void *user_data, uint64_t &watch);
int free_watch(uint64_t watch);

// Each calls the watches that exist when it begins and have not been freed since.

void notify_resource_watches(int type, MPIT_MPI_Resource resource, int state);
void notify_finalize_watches();
void notify_perfvar_watches(int index);

// These two need the lock.

void free_all_watches();

/// Keeps `counts_by_type` equal to the number of watches of each resource type; null stops that.
void mirror_watch_counts(int *counts_by_type);

}  // namespace mpit::core
