#include "format/frame.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <array>
#include <tuple>

#include "format/columns.hpp"

namespace mpit::codec {
namespace {

constexpr std::string_view magic = "\x89MPITREC";

/// Follows the magic. Its layout is the same in every version.
struct Header {
  std::uint64_t checksum;  ///< of the rest of the header and the payload
  std::uint32_t payload_size;
  std::uint16_t version, kind;
  std::uint64_t writer_id, sequence;

  Header swap_byte_order() const {
    return {swap_little_endian(checksum),  swap_little_endian(payload_size),
            swap_little_endian(version),   swap_little_endian(kind),
            swap_little_endian(writer_id), swap_little_endian(sequence)};
  }
};

constexpr std::size_t payload_offset = magic.size() + sizeof(Header);

std::uint64_t compute_checksum(std::string_view frame) {
  return hash_bytes(frame.substr(magic.size() + sizeof(Header::checksum)));
}

void remove_superseded_frames(std::vector<Frame> &frames) {
  std::ranges::sort(frames, {}, [](const Frame &frame) {
    return std::tuple(frame.writer_id, frame.kind, ~frame.sequence);
  });
  const auto superseded = std::ranges::unique(
      frames, {}, [](const Frame &frame) { return std::pair(frame.writer_id, frame.kind); });
  frames.erase(superseded.begin(), superseded.end());
}

}  // namespace

std::uint64_t hash_bytes(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

std::string encode_frame(const Frame &frame) {
  Header header = Header{0,
                         static_cast<std::uint32_t>(frame.payload.size()),
                         limits::format_version,
                         static_cast<std::uint16_t>(frame.kind),
                         frame.writer_id,
                         frame.sequence}
                      .swap_byte_order();
  std::string bytes(magic);
  bytes.append(reinterpret_cast<const char *>(&header), sizeof header).append(frame.payload);
  header.checksum = swap_little_endian(compute_checksum(bytes));
  std::memcpy(&bytes[magic.size()], &header, sizeof header);
  return bytes;
}

FrameScan scan_frames(std::string_view contents) {
  FrameScan scan;
  // Corrupt frames may overlap, which would make the checksums take quadratic time.
  for (std::size_t corrupt_bytes = 0, limit = 4 * contents.size(); corrupt_bytes <= limit;) {
    const std::size_t start = contents.find(magic);
    if (start == contents.npos) break;
    contents.remove_prefix(start);
    Header header{};
    contents.copy(reinterpret_cast<char *>(&header), sizeof header, magic.size());
    header = header.swap_byte_order();
    const std::size_t size = payload_offset + header.payload_size;
    std::size_t consumed_size = magic.size();
    if (size > contents.size()) {
      scan.is_truncated = true;
    } else if (compute_checksum(contents.substr(0, size)) != header.checksum) {
      scan.corrupt_frame_count++;
      corrupt_bytes += size;
    } else if (consumed_size = size; header.version != limits::format_version) {
      scan.unsupported_version = header.version;
    } else {
      scan.frames.push_back({static_cast<FrameKind>(header.kind), header.writer_id, header.sequence,
                             contents.substr(payload_offset, header.payload_size)});
    }
    contents.remove_prefix(consumed_size);
  }
  remove_superseded_frames(scan.frames);
  return scan;
}

}  // namespace mpit::codec
