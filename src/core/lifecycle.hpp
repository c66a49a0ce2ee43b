// Initialisation and finalization of the tool APIs. Each function returns a code.
#pragma once

#include "core/base/tool_api.hpp"

namespace mpit::core {

/// Runs the providers' initialisation hooks, and increments the API's count.
int initialize(ToolApi api);

/// The last call frees the API's sessions, handles, registrations and watches.
int finalize(ToolApi api);

/// As initialize and finalize of MPIT_*, for a reference that only its ID releases.
int attach_tool(uint64_t &id);
int detach_tool(uint64_t id);

}  // namespace mpit::core
