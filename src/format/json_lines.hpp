// Reads JSON Lines within limits: run.jsonl, and the rank files of version 1.
#pragma once

#include <simdjson.h>

#include <functional>

#include "format/table.hpp"

namespace mpit {

/// A file has a format version that this reader would misread.
class VersionError : public std::runtime_error {
 public:
  explicit VersionError(int version);
};

/// A JSON value. An absent one reads as 0 or empty; a wrong type or range throws FormatError.
class Json {
 public:
  explicit Json(simdjson::dom::element element, std::string_view name = {})
      : element_(element), name_(name), is_present_(true) {}

  Json operator[](std::string_view name) const {
    simdjson::dom::element member;
    return is_present_ && !element_.at_key(name).get(member) ? Json(member, name) : Json(name);
  }

  bool is_string() const { return is_present_ && element_.is_string(); }
  std::string_view get_string() const;
  Quantity get_number() const;  ///< null is 0
  Quantity get_number(ValueRange range) const;
  int get_integer(ValueRange range) const;

  /// The length of an array.
  std::size_t size() const { return is_present_ ? get_array().size() : 0; }

  void for_each(const auto &visit) const {
    if (!is_present_) return;
    for (const simdjson::dom::element element : get_array()) visit(Json(element, name_));
  }

  void for_each_member(const auto &visit) const {
    if (!is_present_) return;
    for (const auto member : get<simdjson::dom::object>("an object")) {
      visit(member.key, Json(member.value, member.key));
    }
  }

  /// Reads the members that `Row::visit_columns` names, except for SparseArray columns.
  template <typename Row>
  Row get_row() const {
    Row row;
    Row::visit_columns([&](auto, std::string_view name, auto accessor, auto... range) {
      (*this)[name].read_into(std::invoke(accessor, row), range...);
    });
    return row;
  }

 private:
  explicit Json(std::string_view name) : name_(name) {}

  template <typename Value>
  void read_into(Value &value, auto... declared_range) const {
    if constexpr (std::is_same_v<Value, bool>) {
      value = get<bool>("a boolean");
    } else if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(find_name(get_names(value)));
    } else if constexpr (std::is_same_v<Value, int>) {
      value = get_integer(schema::get_range<int>(declared_range...));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      value = static_cast<Value>(std::min<Quantity>(get_number(schema::get_range<double>()),
                                                    std::numeric_limits<Value>::max()));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = get_string();
    } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
      for_each([&](const Json &element) { value.emplace_back(element.get_string()); });
    }
  }

  template <typename Value>
  Value get(const char *expected_type) const {
    Value value{};
    if (is_present_ && element_.get(value)) throw_type_error(expected_type);
    return value;
  }

  simdjson::dom::array get_array() const { return get<simdjson::dom::array>("an array"); }
  std::size_t find_name(std::span<const std::string_view> names) const;
  void check_range(Quantity number, ValueRange range) const;
  [[noreturn]] void throw_type_error(const char *expected_type) const;

  simdjson::dom::element element_;
  std::string_view name_;
  bool is_present_ = false;
};

/// Reads files one after another, reusing its memory.
class JsonLinesReader {
 public:
  /// Takes a line's type and members, and returns whether to continue. If it throws FormatError,
  /// the line is skipped.
  using Visitor = std::function<bool(std::string_view type, const Json &line)>;

  /// Visits each valid line of a file whose first has `header_type` and at most `max_version`.
  /// Returns the first error, or an empty string. Throws VersionError, and what File throws.
  std::string read(const std::string &file, std::string_view header_type, int max_version,
                   const Visitor &visit);

 private:
  Json parse_line(std::string_view line);

  std::string buffer_;
  simdjson::dom::parser parser_{limits::line_bytes};
};

}  // namespace mpit
