// The copying, validation and error handling that all of a provider's declarations share.
#pragma once

#include <algorithm>
#include <cstring>

#include "core/registry/providers.hpp"

namespace mpit::core {

/// Runs `action(Provider &)` for a provider that has not retired. Returns MPIT_SUCCESS, or records
/// the exception on the provider as an error about `subject` and returns its code.
template <class Action>
int declare(mpit_provider handle, const char *subject, Action &&action) {
  Provider *provider = find_provider(handle);
  if (!provider) return MPIT_ERR_INVALID;
  try {
    require(!provider->is_retired(), "the provider has retired");
    action(*provider);
    return MPIT_SUCCESS;
  } catch (const DeclarationError &error) {
    provider->record_error(error.code, subject, error.reason);
    return error.code;
  } catch (const std::bad_alloc &) {
    provider->record_error(MPIT_ERR_MEMORY, subject, "out of memory");
    return MPIT_ERR_MEMORY;
  }
}

/// Whether `declaration` is not null, and its struct_size is plausible and covers the name.
template <class Declaration>
bool is_sized(const Declaration *declaration) {
  return declaration && declaration->struct_size >= 2 * sizeof(size_t) &&
         declaration->struct_size <= 1024 && declaration->struct_size % sizeof(size_t) == 0;
}

/// Converts a declaration from an older or newer header to this release's layout.
template <class Declaration>
Declaration copy_sized(const Declaration *declaration) {
  require(is_sized(declaration), "the declaration is null, or its struct_size is invalid");
  Declaration copy{};
  std::memcpy(&copy, declaration, std::min(declaration->struct_size, sizeof copy));
  return copy;
}

/// Returns the index that `publish(Provider &, const Declaration &)` returns, or -1 after an error.
template <class Declaration, class Publish>
int publish_declared(mpit_provider handle, const Declaration *declaration, Publish &&publish) {
  int index = -1;
  declare(handle, is_sized(declaration) ? declaration->name : nullptr,
          [&](Provider &provider) { index = publish(provider, copy_sized(declaration)); });
  return index;
}

/// Validates and copies the verbosity and binding of a variable or an event type.
template <class Published, class Declaration>
void set_verbosity_and_binding(Published &published, const Declaration &declared) {
  require(declared.verbosity >= 0 && declared.verbosity <= MPIT_VERBOSITY_MPIDEV_VERBOSE,
          "verbosity must be an MPIT_VERBOSITY_* constant");
  require(declared.bind >= 0 && declared.bind < MPIT_MPI_RESOURCE_TYPE_COUNT,
          "bind must be an MPIT_MPI_RESOURCE_TYPE_* constant");
  published.verbosity = declared.verbosity;
  published.bind = declared.bind;
}

}  // namespace mpit::core
