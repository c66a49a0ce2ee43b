#include "adapter/library/library.hpp"

#include <vector>

#define MPIT_VARIABLE(name) void *mpit_address_##name;
MPIT_LIBRARY_VARIABLES
#undef MPIT_VARIABLE

namespace mpit::adapter {

constinit LibraryFunctions pmpi{};
constinit Library library;

void connect_library(const loader::LoaderServices &loader) {
  library.loader = &loader;
#define MPIT_LIBRARY_FUNCTION(name, parameters) \
  pmpi.name = reinterpret_cast<decltype(pmpi.name)>(loader.find_function("PMPI_" #name));
#include "functions/library.inc"
#define MPIT_VARIABLE(name) mpit_address_##name = loader.find_variable(#name);
  MPIT_LIBRARY_VARIABLES

  std::vector<char> text(MPI_MAX_LIBRARY_VERSION_STRING + 1);
  int length = 0;
  pmpi.Get_library_version(text.data(), &length);
  library.version = new LibraryVersion{parse_library_version(text.data())};
  library.quirks = get_quirks(*library.version);
}

bool is_library_running() {
  int is_initialized = 0, is_finalized = 0;
  pmpi.Initialized(&is_initialized);
  pmpi.Finalized(&is_finalized);
  return is_initialized && !is_finalized;
}

int get_error_class(int code) {
  int error_class = code;
  pmpi.Error_class(code, &error_class);
  return error_class;
}

}  // namespace mpit::adapter
