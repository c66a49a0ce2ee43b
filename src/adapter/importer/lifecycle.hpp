// The library library's own variables, categories and events, published through mpit.
#pragma once

namespace mpit::adapter::importer {

/// Arranges for them to appear when a tool first asks. Calls nothing of the library's.
void publish();

/// To be called around the library's MPI_Init, MPI_Init_thread or MPI_Session_init.
void before_init();
void after_init();

/// To be called before the library finalizes the last of its world model and sessions.
void before_finalize(bool is_world_model);

/// To be called before the library frees an object that has a resource ID.
void before_free(const void *object);

}  // namespace mpit::adapter::importer
