// The hooks of one-sided and file operations.
#pragma once

#include "measurement/objects/communicator.hpp"
#include "measurement/profile/totals.hpp"

namespace mpit::measurement {

/// A one-sided operation has started.
inline void on_window_access(CallOrigin origin, Window &window, uint64_t written_bytes,
                             uint64_t read_bytes) {
  totals.rma_written_bytes.add(written_bytes);
  totals.rma_read_bytes.add(read_bytes);
  window.written_bytes.add(written_bytes);
  window.read_bytes.add(read_bytes);
  count_bytes(origin, written_bytes + read_bytes);
}

/// A write has started.
inline void on_file_write(CallOrigin origin, File &file, Datatype &datatype, uint64_t bytes) {
  totals.io_written_bytes.add(bytes);
  file.written_bytes.add(bytes);
  datatype.count_use(bytes);
  count_bytes(origin, bytes);
}

/// A read into `buffer_bytes` has completed. ROMIO leaves the status of an empty read
/// uninitialised, so `reported_bytes` may be anything.
inline void on_file_read(CallOrigin origin, File &file, Datatype &datatype, uint64_t buffer_bytes,
                         uint64_t reported_bytes) {
  const uint64_t bytes = std::min(reported_bytes, buffer_bytes);
  totals.io_read_bytes.add(bytes);
  file.read_bytes.add(bytes);
  datatype.count_use(bytes);
  count_bytes(origin, bytes);
}

}  // namespace mpit::measurement
