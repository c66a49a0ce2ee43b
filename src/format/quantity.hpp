#pragma once

namespace mpit {

/// A count, size or time. Holds any 64-bit integer and any double exactly.
using Quantity = long double;

/// `part / whole`, or 0 unless `whole` is positive.
inline double ratio(Quantity part, Quantity whole) {
  return whole > 0 ? static_cast<double>(part / whole) : 0;
}

}  // namespace mpit
