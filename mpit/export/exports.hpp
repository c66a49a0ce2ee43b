// A record for other programs. doc/reports.md describes each format.
#pragma once

#include <iosfwd>

#include "analysis/findings/findings.hpp"
#include "analysis/record.hpp"
#include "support/json_writer.hpp"

namespace mpit {

/// The whole report as one JSON object.
void write_json_report(std::ostream &out, const Record &record);

/// The timeline as counter tracks in the Trace Event format, which Perfetto opens.
void write_perfetto(std::ostream &out, const Record &record);

/// A page that needs no other file.
void write_html(std::ostream &out, const Record &record);

void write_findings(JsonWriter &json, const Record &record, const std::vector<Finding> &findings);

}  // namespace mpit
