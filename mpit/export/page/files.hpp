// The files of this directory, and Chart.js, as embed.py puts them into the program.
#pragma once

#include <string_view>

namespace mpit::page {

extern const std::string_view html, style, elements, charts, heat_map, script, chart_library;

}  // namespace mpit::page
