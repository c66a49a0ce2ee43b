#include "adapter/importer/lifecycle.hpp"

#include <cstdio>
#include <cstdlib>

#include "adapter/importer/importer.hpp"
#include "adapter/importer/quirks.hpp"
#include "adapter/library/library.hpp"

namespace mpit::adapter::importer {
namespace {

Importer *instance;  // Never destroyed: tools may call from their destructors.

}  // namespace

void publish() { instance = new Importer(library.loader->find_function); }

void before_init() {
  save_environment();
  if (library.quirks.reads_settings_once && instance->has_failed()) {
    // MPI_Init would have ended the job. Now it would continue, with half of its settings zero.
    std::fputs("mpit: the MPI library refused the value of an MPIR_CVAR_* variable\n", stderr);
    std::exit(EXIT_FAILURE);
  }
}

void after_init() { instance->retry_missing(); }

void before_finalize(bool is_world_model) {
  detach_bound_handles();
  if (library.quirks.destroys_tools_at_finalize) instance->initialize_tools();
  if (library.quirks.holds_components_for_tools && is_world_model) instance->finalize_tools();
}

void before_free(const void *object) { detach_handles(object); }

}  // namespace mpit::adapter::importer
