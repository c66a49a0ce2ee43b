#include "format/snapshot_codec.hpp"
#include "format/table.hpp"

namespace mpit::codec {

std::string encode_snapshot(const schema::Snapshot &snapshot) {
  std::string payload;
  const auto append_table = [&](int id, auto rows) {
    if (rows.empty()) return;
    append_varint(payload, id);
    append_block(payload, encode_table(rows));
  };
  schema::Snapshot::visit_tables([&]<typename Table>(int id, auto, Table schema::Snapshot::*table) {
    if constexpr (std::ranges::range<Table>) {
      append_table(id, std::span(snapshot.*table));
    } else {
      append_table(id, std::span(&(snapshot.*table), 1));
    }
  });
  return payload;
}

}  // namespace mpit::codec
