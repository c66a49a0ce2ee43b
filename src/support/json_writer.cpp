#include "support/json_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace mpit {
namespace {

/// Removes the first character from `text`. An invalid sequence gives U+FFFD and consumes one byte.
char32_t decode_utf8(std::string_view &text) {
  constexpr char32_t replacement = 0xfffd;
  constexpr std::array<char32_t, 5> minimum_by_length{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() < length - 1) return replacement;
  char32_t code_point = lead & (0x7f >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if ((byte & 0xc0) != 0x80) return replacement;
    code_point = code_point << 6 | (byte & 0x3f);
  }
  const bool is_surrogate = code_point >= 0xd800 && code_point <= 0xdfff;
  if (code_point < minimum_by_length[length] || code_point > 0x10ffff || is_surrogate) {
    return replacement;
  }
  text.remove_prefix(length - 1);
  return code_point;
}

}  // namespace

std::string format_number(long double number, int significant_digits) {
  if (std::isnan(number)) return "NaN";
  if (number < 0) return '-' + format_number(-number, significant_digits);
  if (std::isinf(number)) return "Infinity";
  std::array<char, 32> digits{};
  if (number < 0x1p64L && static_cast<std::uint64_t>(number) == number) {
    return {digits.begin(),
            std::to_chars(digits.begin(), digits.end(), static_cast<std::uint64_t>(number)).ptr};
  }
  const auto real = static_cast<double>(std::min(number, 1e308L));
  return {digits.begin(), std::to_chars(digits.begin(), digits.end(), real,
                                        std::chars_format::general, significant_digits)
                              .ptr};
}

JsonWriter &JsonWriter::key(std::string_view name) {
  value(name);
  buffer_ += ':';
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  const auto needs_escape = [](char c) {
    return c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<';
  };
  write_token("\"");
  while (!text.empty()) {
    const std::size_t literal_length = std::ranges::find_if(text, needs_escape) - text.begin();
    buffer_ += text.substr(0, literal_length);
    text.remove_prefix(literal_length);
    if (!text.empty()) write_escape(decode_utf8(text));
  }
  buffer_ += '"';
}

void JsonWriter::write_escape(char32_t code_point) {
  if (code_point > 0xffff) {
    write_escape(0xd800 + ((code_point - 0x10000) >> 10));
    write_escape(0xdc00 + (code_point & 0x3ff));
    return;
  }
  buffer_ += '\\';
  if (const std::size_t index = std::u32string_view(U"\"\\\n\t\r").find(code_point);
      index != std::u32string_view::npos) {
    buffer_ += "\"\\ntr"[index];
    return;
  }
  buffer_ += 'u';
  for (const int shift : {12, 8, 4, 0}) buffer_ += "0123456789abcdef"[code_point >> shift & 15];
}

void JsonWriter::write_number(long double number) {
  if (number == 0) return write_token("0");
  const std::string text = format_number(number, significant_digits_);
  std::isfinite(number) ? write_token(text) : value(text);
}

void JsonWriter::zeros(std::size_t count) {
  if (count == 0) return;
  write_token("0");
  const std::size_t start = buffer_.size();
  buffer_.append(2 * (count - 1), '0');
  for (std::size_t index = start; index < buffer_.size(); index += 2) buffer_[index] = ',';
}

void JsonWriter::write_token(std::string_view text) {
  if (buffer_.size() > 1 << 16) {
    write_(buffer_);
    buffer_.clear();
  }
  if (needs_comma_) buffer_ += ',';
  buffer_ += text;
  needs_comma_ = true;
}

}  // namespace mpit
