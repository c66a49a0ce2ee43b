#pragma once

#include <iosfwd>

#include "analysis/record.hpp"
#include "text/terminal.hpp"

namespace mpit {

/// One screen: what is missing from the record, the findings, and where the time went.
void print_summary(std::ostream &out, const Record &record, const Style &style);

/// The first `limit` findings, or all for 0, laid out as in the summary.
void print_findings(std::ostream &out, const Record &record, std::size_t limit, const Style &style);

/// The sentences of get_notes, one on each line.
void print_notes(std::ostream &out, const Record &record, const Style &style);

}  // namespace mpit
