#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

namespace mpit {

/// Every digit of an integer below 2^64, and `significant_digits` of any other finite `number`.
/// Otherwise "NaN", "Infinity" or "-Infinity".
std::string format_number(long double number, int significant_digits = 12);

/// Streams JSON, since a large job's would take gigabytes as a tree. The output is ASCII and has no
/// "<", so it is valid in an HTML script element. Invalid UTF-8 becomes U+FFFD, and a number that
/// is not finite becomes the string of format_number.
class JsonWriter {
 public:
  /// Writes to a stream, or appends to a std::string. `output` is complete after destruction.
  template <typename Output>
  explicit JsonWriter(Output &output, int significant_digits = 12)
      : significant_digits_(significant_digits), write_([&output](std::string_view text) {
          if constexpr (std::is_same_v<Output, std::string>) {
            output += text;
          } else {
            output << text;
          }
        }) {}
  JsonWriter(const JsonWriter &) = delete;
  JsonWriter(JsonWriter &) = delete;
  ~JsonWriter() { write_(buffer_); }

  JsonWriter &key(std::string_view name);
  void null() { write_token("null"); }
  void value(std::string_view text);
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void value(Number number) {
    if constexpr (std::is_same_v<Number, bool>) {
      write_token(number ? "true" : "false");
    } else {
      write_number(number);
    }
  }

  /// Writes `count` elements that are 0.
  void zeros(std::size_t count);

  void member(std::string_view name, const auto &content) { key(name).value(content); }

  /// `write_contents()` writes the members, or the elements.
  void object(const auto &write_contents) { write_nested("{", write_contents, '}'); }
  void list(const auto &write_contents) { write_nested("[", write_contents, ']'); }

  /// An array with `write_item(item)` for each item; by default, the item itself.
  void array(const auto &items, const auto &write_item) {
    list([&] {
      for (const auto &item : items) write_item(item);
    });
  }
  void array(const auto &items) {
    array(items, [this](const auto &item) { this->value(item); });
  }

  /// One line of JSON Lines: an object and a newline.
  void line(const auto &write_members) {
    object(write_members);
    buffer_ += '\n';
    needs_comma_ = false;
  }

 private:
  void write_nested(std::string_view open, const auto &write_contents, char close) {
    write_token(open);
    needs_comma_ = false;
    write_contents();
    buffer_ += close;
    needs_comma_ = true;
  }
  void write_number(long double number);
  void write_token(std::string_view text);
  void write_escape(char32_t code_point);

  int significant_digits_;
  std::function<void(std::string_view)> write_;
  std::string buffer_;
  bool needs_comma_ = false;
};

}  // namespace mpit
