#include "export/table.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>

#include "support/json_writer.hpp"

namespace mpit {
namespace {

std::string format_with_unit(Quantity value, Unit unit) {
  if (!std::isfinite(value)) return format_number(value);
  switch (unit) {
    case Unit::count:
      return text::format_count(value);
    case Unit::seconds:
      return text::format_seconds(value);
    case Unit::bytes:
      return text::format_bytes(value);
    case Unit::share:
      return text::format_percent(value);
    default:
      return format_number(value);
  }
}

std::string format_cell(const Cell &cell, const Column &column) {
  if (cell.get_text()) return text::sanitize(*cell.get_text());
  if (!cell.get_number()) return "";
  const Quantity value = *cell.get_number();
  if (value == 0 && column.unit != Unit::id) return "-";
  return (column.show_sign && value > 0 ? "+" : "") + format_with_unit(value, column.unit);
}

/// One formatted column, title first.
struct TextColumn {
  std::vector<std::string> cells;
  std::size_t width = 0;
  bool left_aligned = false;
};

std::vector<TextColumn> format_columns(const Table &table) {
  std::vector<TextColumn> result;
  for (std::size_t index = 0; index < table.columns.size(); index++) {
    const Column &column = table.columns[index];
    TextColumn formatted{{column.title}, text::get_width(column.title), column.unit == Unit::text};
    bool blank = true;
    for (const auto &row : table.rows) {
      const std::string &cell = formatted.cells.emplace_back(format_cell(row[index], column));
      formatted.width = std::max(formatted.width, text::get_width(cell));
      blank = blank && (cell.empty() || cell == "-");
    }
    if (!blank) result.push_back(std::move(formatted));
  }
  return result;
}

constexpr std::size_t gap = 2;

void shrink_text_columns(std::vector<TextColumn> &columns, std::size_t max_width) {
  constexpr std::size_t min_width = 20;
  std::size_t total_width = 0;
  for (const TextColumn &column : columns) total_width += column.width + gap;
  for (; total_width > max_width + gap; total_width--) {
    const auto widest = std::max_element(columns.begin(), columns.end(), [](auto &a, auto &b) {
      return std::pair(a.left_aligned, a.width) < std::pair(b.left_aligned, b.width);
    });
    if (!widest->left_aligned || widest->width <= min_width) return;
    widest->width--;
  }
}

std::string quote_csv_field(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula =
      first != text.npos && std::string_view("=+-@").find(text[first]) != text.npos;
  std::string field = formula ? "\"'" : "\"";
  for (const char character : text::sanitize(text)) {
    field.append(character == '"' ? 2 : 1, character);
  }
  return field + '"';
}

}  // namespace

void Table::sort_by(std::string_view key) {
  std::size_t index = 0;
  while (columns.at(index).key != key) index++;
  const auto size = [&](const auto &row) {
    return row[index].get_number() ? *row[index].get_number() : 0;
  };
  std::stable_sort(rows.begin(), rows.end(), [&](auto &a, auto &b) { return size(a) > size(b); });
}

Table Table::get_first_rows(std::size_t count) const {
  const auto row_count = static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
  return {columns, {rows.begin(), rows.begin() + row_count}};
}

void print_table(std::ostream &out, const Table &table, const Style &style) {
  std::vector<TextColumn> columns = format_columns(table);
  if (columns.empty()) return;
  if (style.terminal) shrink_text_columns(columns, style.columns);
  for (std::size_t row = 0; row <= table.rows.size(); row++) {
    std::string line;
    for (const TextColumn &column : columns) {
      const std::string cell = text::elide(column.cells[row], column.width);
      const std::string padding(column.width - std::min(column.width, text::get_width(cell)), ' ');
      line += column.left_aligned ? cell + padding : padding + cell;
      line.append(gap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << (row == 0 ? style.bold(line) : line) << '\n';
  }
}

void write_csv(std::ostream &out, const Table &table) {
  const auto write_row = [&](const auto &field) {
    std::string line;
    for (std::size_t i = 0; i < table.columns.size(); i++) line += (i ? "," : "") + field(i);
    out << line << '\n';
  };
  write_row([&](std::size_t i) { return table.columns[i].key; });
  for (const auto &row : table.rows) {
    write_row([&](std::size_t i) {
      if (row[i].get_text()) return quote_csv_field(*row[i].get_text());
      return row[i].get_number() ? format_number(*row[i].get_number()) : "";
    });
  }
}

void write_json(JsonWriter &json, const Table &table) {
  json.array(table.rows, [&](const std::vector<Cell> &row) {
    json.object([&] {
      for (std::size_t i = 0; i < row.size(); i++) {
        json.key(table.columns[i].key);
        if (row[i].get_text()) {
          json.value(*row[i].get_text());
        } else if (row[i].get_number()) {
          json.value(*row[i].get_number());
        } else {
          json.null();
        }
      }
    });
  });
}

}  // namespace mpit
