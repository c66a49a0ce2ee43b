// std::format and std::print, with the formatting code instantiated in one translation unit. Direct
// calls cost about five seconds of compile time in each file.
#pragma once

#include <cstdio>
#include <format>
#include <string>

namespace mpit::text {

std::string vformat(std::string_view pattern, std::format_args arguments);
void vprint(std::FILE *file, std::string_view pattern, std::format_args arguments);

template <typename... Arguments>
std::string format(std::format_string<Arguments...> pattern, Arguments &&...arguments) {
  return text::vformat(pattern.get(), std::make_format_args(arguments...));
}

template <typename... Arguments>
void print(std::FILE *file, std::format_string<Arguments...> pattern, Arguments &&...arguments) {
  text::vprint(file, pattern.get(), std::make_format_args(arguments...));
}

template <typename... Arguments>
void print(std::format_string<Arguments...> pattern, Arguments &&...arguments) {
  text::vprint(stdout, pattern.get(), std::make_format_args(arguments...));
}

}  // namespace mpit::text
