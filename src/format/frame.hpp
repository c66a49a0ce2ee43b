// A host file is a sequence of checksummed frames, with arbitrary bytes between them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mpit::codec {

enum class FrameKind : std::uint16_t {
  snapshot = 1,
  write_error = 2,  ///< the payload says why a snapshot could not be written
};

struct Frame {
  FrameKind kind;
  std::uint64_t writer_id;  ///< distinct for each process
  std::uint64_t sequence;   ///< a frame supersedes its writer's earlier ones of the same kind
  std::string_view payload;
};

std::string encode_frame(const Frame &frame);

struct FrameScan {
  /// Each writer's latest frame of each kind, ascending by writer and kind. They view the input.
  std::vector<Frame> frames;
  bool is_truncated = false;            ///< a frame extends past the end of the input
  std::size_t corrupt_frame_count = 0;  ///< those whose checksum does not match
  int unsupported_version = 0;          ///< of a frame that was skipped, or 0

  bool is_intact() const { return !is_truncated && !corrupt_frame_count && !unsupported_version; }
};

/// Finds the valid frames in the `contents` of a host file, in linear time.
FrameScan scan_frames(std::string_view contents);

/// XXH64 with seed 0.
std::uint64_t hash_bytes(std::string_view bytes);

}  // namespace mpit::codec
