// What a report must say about this process: the measurements that are missing, and why.
#pragma once

#include <string_view>

namespace mpit::measurement {

/// Appends a sentence to mpit.process.notes, unless it is there already. Safe from any thread.
void add_note(std::string_view sentence) noexcept;

/// Reports, once, that an allocation failed and metrics are missing from now on.
[[gnu::cold]] void report_out_of_memory() noexcept;

/// Publishes process.out_of_memory.
void publish_memory_state();

/// Publishes process.notes.
void publish_notes();

}  // namespace mpit::measurement
