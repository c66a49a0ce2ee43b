// Publishing the library's events and their sources.
#pragma once

#include <array>
#include <atomic>

#include "adapter/importer/functions.hpp"

namespace mpit::adapter::importer {

/// mpit's index for each of the library's sources. Read while events are raised.
using SourceIndices = std::array<std::atomic<int>, 32>;

/// Each publishes what has the library's `index` and returns mpit's index, or -1 if the library
/// does not describe it at present. An event is subscribed to only while a tool listens.
int import_source(const ToolFunctions &functions, mpit_provider provider, int index,
                  SourceIndices &sources);
int import_event(const ToolFunctions &functions, mpit_provider provider, int index,
                 const SourceIndices &sources);

}  // namespace mpit::adapter::importer
