// The environment variables through which `mpit run`, or a site's module file, sets up recording.
#pragma once

namespace mpit::recording {

/// The record's directory. Without it the recorder does nothing.
inline constexpr const char *directory_variable = "MPIT_RECORD";

/// The control variables that the user set: a line NAME=VALUE for each.
inline constexpr const char *settings_variable = "MPIT_RECORD_SETTINGS";

/// The performance variables to record over time: a line for each pattern.
inline constexpr const char *samples_variable = "MPIT_RECORD_SAMPLES";

/// Set in a launcher's environment, to a value that no other launch has.
inline constexpr const char *launch_variable = "MPIT_RECORD_LAUNCH";

/// "0" turns off the process that writes a rank's last snapshot after a crash.
inline constexpr const char *post_mortem_variable = "MPIT_RECORD_POST_MORTEM";

}  // namespace mpit::recording
