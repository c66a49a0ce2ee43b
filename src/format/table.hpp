// Encodes rows of any type of schema.hpp, column by column.
#pragma once

#include <functional>

#include "format/schema.hpp"

namespace mpit::codec {

template <typename Row, typename Accessor>
using ColumnType = std::remove_cvref_t<std::invoke_result_t<Accessor, Row &>>;

template <typename Value>
concept Numeric = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

inline std::string_view get_bytes(const std::string &text) { return text; }
inline std::string_view get_bytes(const SparseArray &array) { return array.get_bytes(); }

/// The number at `index`, clamped to the column's range. NaN becomes the minimum.
template <Numeric Value>
Value get_number(const NumberColumn &column, std::size_t index, auto... declared_range) {
  if constexpr (std::is_same_v<Value, Quantity>) {
    return column.get<Quantity>(index);
  } else if constexpr (std::is_same_v<Value, std::uint64_t>) {
    return column.get_unsigned(index);
  } else {
    const auto [minimum, maximum] = schema::get_range<Value>(declared_range...);
    const auto number = column.get<double>(index);
    return static_cast<Value>(number > minimum ? std::min(number, maximum) : minimum);
  }
}

/// The row count and each column that is not all zero or empty.
template <typename Row>
std::string encode_table(std::span<const Row> rows) {
  std::string table, bytes;
  append_varint(table, rows.size());
  Row::visit_columns([&]<typename Accessor>(std::size_t id, auto, Accessor accessor, auto...) {
    using Value = ColumnType<Row, Accessor>;
    const auto is_default = [](const Value &value) { return value == Value{}; };
    if (std::ranges::all_of(rows, is_default, accessor)) return;
    bytes.clear();
    if constexpr (Numeric<Value>) {
      NumberColumn::Builder column(rows.size());
      for (const Row &row : rows) column.add(std::invoke(accessor, row));
      column.append_to(bytes);
    } else {
      for (std::string_view previous; const Row &row : rows) {
        const std::string_view current = get_bytes(std::invoke(accessor, row));
        append_string(bytes, current, std::exchange(previous, current));
      }
    }
    append_varint(table, id);
    append_block(table, bytes);
  });
  return table;
}

template <typename Row, typename Accessor>
void decode_column(ByteReader input, std::vector<Row> &rows, Accessor accessor, auto... range) {
  using Value = ColumnType<Row, Accessor>;
  if constexpr (Numeric<Value>) {
    const NumberColumn column(input, rows.size());
    for (std::size_t index = 0; Row &row : rows) {
      std::invoke(accessor, row) = get_number<Value>(column, index++, range...);
    }
  } else {
    for (std::string_view previous; Row &row : rows) {
      Value &value = std::invoke(accessor, row);
      if constexpr (std::is_same_v<Value, SparseArray>) {
        value = SparseArray::from_bytes(read_string(input, previous));
      } else {
        value = read_string(input, previous);
        if (value.size() > limits::name_bytes) value.resize(limits::name_bytes);
      }
      previous = get_bytes(value);
    }
  }
}

/// The inverse of encode_table. Throws FormatError.
template <typename Row>
std::vector<Row> decode_table(std::string_view table) {
  ByteReader input(table);
  const std::uint64_t row_count = input.read_varint();
  // A constant column takes no space, so the input's size alone would not bound the memory.
  if (row_count > limits::rows + input.size()) throw FormatError("a table has too many rows");
  std::vector<Row> rows(row_count);
  for (std::uint64_t previous_id = 0; !input.empty();) {
    const std::uint64_t id = input.read_varint();
    if (id <= std::exchange(previous_id, id)) throw FormatError("column ids are not ascending");
    const ByteReader column(input.read_block());
    Row::visit_columns([&](std::size_t known_id, auto, auto accessor, auto... range) {
      if (known_id == id) decode_column(column, rows, accessor, range...);
    });
  }
  return rows;
}

/// Rows that stay encoded in memory, at about a quarter of their size.
template <typename Row>
class PackedTable {
 public:
  PackedTable() = default;
  explicit PackedTable(std::span<const Row> rows) : bytes_(encode_table(rows)) {
    bytes_.shrink_to_fit();
  }

  std::vector<Row> unpack() const {
    return bytes_.empty() ? std::vector<Row>() : decode_table<Row>(bytes_);
  }

 private:
  std::string bytes_;
};

}  // namespace mpit::codec
