// The loader's contacts with the rest of mpit: its files, and the record's directory.
#pragma once

namespace mpit::loader {

/// Loads `file_name` from the directory "mpit" beside the loader. Returns the handle, or null with
/// the reason in dlerror.
void *load_component(const char *file_name);

/// Loads the recorder, if a record was asked for.
void load_recorder();

/// Says, once for the job, why it is not measured: in the record if there is one, and otherwise on
/// standard error.
[[gnu::format(printf, 1, 2)]] void report_unrecorded(const char *format, ...);

/// In a launcher, marks the environment so that the ranks that it starts know their job.
void mark_launch();

}  // namespace mpit::loader
