#pragma once

#include "launch/catalog.hpp"
#include "launch/config.hpp"

namespace mpit::tuning {

/// Writes STEM.conf for --config and STEM.env for a shell, and returns STEM. That is `stem`, with a
/// numeric suffix if either file exists. Throws std::system_error.
std::string write_tuned_config(const std::string &stem, const launch::Settings &settings,
                               const std::vector<std::string> &comments,
                               const launch::Catalog &catalog);

}  // namespace mpit::tuning
