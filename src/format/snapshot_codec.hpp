// A snapshot as the payload of a frame.
#pragma once

#include "format/schema.hpp"

namespace mpit::codec {

std::string encode_snapshot(const schema::Snapshot &snapshot);

/// Decodes the tables that `detail` includes. Throws FormatError.
schema::Snapshot decode_snapshot(std::string_view payload, schema::Detail detail);

}  // namespace mpit::codec
