// The two tool APIs, and whether each is initialised.
#pragma once

#include <mpit.h>

#include <array>

#include "core/base/sync.hpp"

namespace mpit::core {

/// MPIT_* and MPI_T_*.
enum ToolApi { draft_api, standard_api };
inline constexpr int tool_api_count = 2;

/// Written under the lock, by core/lifecycle.cpp.
[[gnu::visibility(
    "hidden")]] inline constinit std::array<std::atomic<uint64_t>, tool_api_count> init_counts{};

inline bool is_initialized(ToolApi api) { return init_counts[api].load(acquire) > 0; }

/// MPIT_SUCCESS or MPIT_ERR_NOTINITIALIZED.
inline int check_initialized(ToolApi api) {
  return is_initialized(api) ? MPIT_SUCCESS : MPIT_ERR_NOTINITIALIZED;
}

}  // namespace mpit::core
