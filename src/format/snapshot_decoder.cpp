#include <cmath>

#include "format/snapshot_codec.hpp"
#include "format/table.hpp"

namespace mpit::codec {
namespace {

template <typename Row>
void decode_into(std::vector<Row> &rows, std::string_view bytes) {
  rows = decode_table<Row>(bytes);
}

template <typename Row>
void decode_into(Row &row, std::string_view bytes) {
  std::vector<Row> rows = decode_table<Row>(bytes);
  if (rows.size() != 1) throw FormatError("expected 1 row, got " + std::to_string(rows.size()));
  row = std::move(rows.front());
}

void check_below(const char *name, int value, std::ptrdiff_t limit) {
  if (value < limit) return;
  throw FormatError(name + ('=' + std::to_string(value)) + " is not below " +
                    std::to_string(limit));
}

void check_indices(const schema::Snapshot &snapshot) {
  check_below("rank", snapshot.status.rank, snapshot.status.size);
  for (const schema::Array &array : snapshot.arrays) {
    check_below("array index", array.elements.get_extent() - 1, array.count);
  }
  for (const schema::Comm &comm : snapshot.comms) {
    check_below("comm_variable", comm.values.get_extent() - 1, std::ssize(snapshot.comm_variables));
  }
  for (const schema::Wait &wait : snapshot.waits) {
    check_below("peer", wait.peer, snapshot.status.size);
  }
}

void remove_non_finite_elements(SparseArray &array) {
  const auto is_non_finite = [](SparseArray::Element element) {
    return !std::isfinite(element.value);
  };
  if (std::ranges::none_of(array, is_non_finite)) return;
  std::vector<SparseArray::Element> elements(array.begin(), array.end());
  std::erase_if(elements, is_non_finite);
  array = SparseArray(std::move(elements));
}

/// Analyses compute and sort with mpit's own metrics, which are always finite. Another provider's
/// values are kept as they are.
void remove_non_finite_metrics(schema::Snapshot &snapshot) {
  for (auto &[name, value] : snapshot.values) {
    if (!std::isfinite(value) && name.starts_with("mpit.")) value = 0;
  }
  for (schema::Array &array : snapshot.arrays) {
    if (array.name.starts_with("mpit.")) remove_non_finite_elements(array.elements);
  }
  for (schema::Comm &comm : snapshot.comms) remove_non_finite_elements(comm.values);
  for (schema::Samples &samples : snapshot.samples) remove_non_finite_elements(samples.seconds);
}

}  // namespace

schema::Snapshot decode_snapshot(std::string_view payload, schema::Detail detail) {
  schema::Snapshot snapshot;
  std::uint64_t previous_id = 0;
  for (ByteReader input(payload); !input.empty();) {
    const std::uint64_t id = input.read_varint();
    if (id <= std::exchange(previous_id, id)) throw FormatError("table ids are not ascending");
    if (id > static_cast<std::uint64_t>(detail)) break;
    const std::string_view bytes = input.read_block();
    schema::Snapshot::visit_tables([&](std::uint64_t known_id, std::string_view name, auto table) {
      try {
        if (known_id == id) decode_into(snapshot.*table, bytes);
      } catch (const FormatError &error) {
        throw FormatError("table \"" + std::string(name) + "\": " + error.what());
      }
    });
  }
  check_indices(snapshot);
  remove_non_finite_metrics(snapshot);
  return snapshot;
}

}  // namespace mpit::codec
