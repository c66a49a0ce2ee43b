// Puts the values of variables into a snapshot.
#pragma once

#include "format/schema.hpp"
#include "recorder/variable.hpp"

namespace mpit::recording {

/// Rounds to the nanosecond, which the format stores in fewer bits than a double.
double round_seconds(Quantity seconds);

/// `number`, rounded if `variable` is a timer.
Quantity round_if_timer(const Variable &variable, Quantity number);

/// Adds the class and description of `variable`.
void add_description(schema::Snapshot &snapshot, const Variable &variable);

/// Adds `value` to the values, texts or arrays. Only rank 0 adds one that is all zeros, so that
/// the record names every variable once.
void add_value(schema::Snapshot &snapshot, const Variable &variable, const Value &value);

}  // namespace mpit::recording
