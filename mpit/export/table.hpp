// A table of numbers and strings, which can be written as aligned text, CSV or JSON.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <type_traits>
#include <vector>

#include "text/numbers.hpp"
#include "text/terminal.hpp"

namespace mpit {

class JsonWriter;

enum class Unit : std::uint8_t { text, id, count, seconds, bytes, share };

struct Column {
  std::string key;  ///< in CSV and JSON
  std::string title;
  Unit unit = Unit::text;
  bool show_sign = false;  ///< text output has "+" before a positive number
};

/// Empty, a string or a number.
class Cell {
 public:
  Cell() = default;
  Cell(std::string text) : text_(std::move(text)), type_(Type::text) {}
  Cell(const char *text) : Cell(std::string(text)) {}
  template <typename Number>
  Cell(Number number)
    requires std::is_arithmetic_v<Number>
      : number_(number), type_(Type::number) {}

  /// Null if it holds something else.
  const std::string *get_text() const { return type_ == Type::text ? &text_ : nullptr; }
  const Quantity *get_number() const { return type_ == Type::number ? &number_ : nullptr; }

 private:
  enum class Type : std::uint8_t { empty, text, number };
  Quantity number_ = 0;
  std::string text_;
  Type type_ = Type::empty;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  ///< each with a cell for every column

  /// Puts the rows with the largest numbers in column `key` first.
  void sort_by(std::string_view key);

  /// The first `count` rows.
  Table get_first_rows(std::size_t count) const;
};

/// Aligned text, without the columns that hold nothing but zeros. On a terminal, long names are
/// elided to make the table fit.
void print_table(std::ostream &out, const Table &table, const Style &style);

/// CSV with the keys as its header. A name that a spreadsheet would run gets a leading apostrophe.
void write_csv(std::ostream &out, const Table &table);

/// An array with an object for each row.
void write_json(JsonWriter &json, const Table &table);

}  // namespace mpit
