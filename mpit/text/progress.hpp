#pragma once

#include <string_view>

namespace mpit::text {

/// Redraws a progress bar on stderr, if that is a terminal. `fraction` is from 0 to 1.
void show_progress(double fraction, std::string_view label);

void clear_progress();

}  // namespace mpit::text
