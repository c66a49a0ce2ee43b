#include "format/columns.hpp"

#include <cmath>
#include <numeric>

namespace mpit::codec {

void append_varint(std::string &output, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) output += static_cast<char>(value | 0x80);
  output += static_cast<char>(value);
}

void append_block(std::string &output, std::string_view bytes) {
  append_varint(output, bytes.size());
  output += bytes;
}

void ByteReader::throw_error(const char *message) { throw FormatError(message); }

void IntegerColumn::append(std::string &output, std::span<const std::uint64_t> values) {
  const auto [base, maximum] =
      values.empty() ? std::ranges::minmax_result<std::uint64_t>{} : std::ranges::minmax(values);
  append_varint(output, base);
  if (base == maximum) return append_varint(output, 0);

  std::uint64_t step = maximum - base;
  for (std::size_t index = 0; index < values.size() && step > 1; index++) {
    if (const auto remainder = (values[index] - base) % step) step = std::gcd(step, remainder);
  }
  std::size_t width = std::bit_width((maximum - base) / step);
  if (width > max_unaligned_width) width = 64;
  append_varint(output, width);
  append_varint(output, step);

  const std::size_t start = output.size(), size = (values.size() * width + 7) / 8;
  output.resize(start + size + sizeof(std::uint64_t));
  char *destination = &output[start];
  std::uint64_t pending = 0;
  for (std::size_t pending_width = 0; const std::uint64_t value : values) {
    pending |= (step == 1 ? value - base : (value - base) / step) << pending_width;
    pending_width += width;
    const std::uint64_t word = swap_little_endian(pending);
    std::memcpy(destination, &word, sizeof word);
    destination += pending_width / 8;
    pending = width == 64 ? 0 : pending >> (pending_width & ~7U);
    pending_width %= 8;
  }
  output.resize(start + size);
}

void NumberColumn::Builder::add_real(double number) {
  if (const double magnitude = std::abs(number); magnitude < 0x1p64) {
    const auto integer = static_cast<std::uint64_t>(magnitude);
    if (static_cast<double>(integer) == magnitude) {
      return add_word(number < 0 ? negative : natural, integer);
    }
  }
  if (number > 0 && number < 1e9) {
    const std::uint64_t scaled = std::llrint(number * 1e9);
    if (static_cast<double>(scaled) / 1e9 == number) return add_word(billionths, scaled);
  }
  add_word(binary64, std::bit_cast<std::uint64_t>(number));
}

void NumberColumn::Builder::add_real(Quantity number) {
  const Quantity magnitude = std::abs(number);
  const bool is_wide_integer = magnitude >= 0x1p53L && magnitude < 0x1p64L;
  if (!is_wide_integer) return add_real(static_cast<double>(number));
  add_word(number < 0 ? negative : natural, static_cast<std::uint64_t>(magnitude));
}

void NumberColumn::Builder::append_to(std::string &output) const {
  IntegerColumn::append(output, kinds_);
  IntegerColumn::append(output, words_);
}

// The prefix length is one byte, which also bounds how far a column can expand.
void append_string(std::string &output, std::string_view text, std::string_view previous) {
  const auto length = std::ranges::mismatch(text, previous.substr(0, UINT8_MAX)).in1 - text.begin();
  output += static_cast<char>(length);
  append_block(output, text.substr(length));
}

std::string read_string(ByteReader &input, std::string_view previous) {
  const auto length = static_cast<unsigned char>(input.read_bytes(1).front());
  if (length > previous.size()) throw FormatError("a prefix is longer than the previous string");
  const std::string_view suffix = input.read_block();
  std::string text;
  text.reserve(length + suffix.size());
  text.append(previous.substr(0, length)).append(suffix);
  return text;
}

}  // namespace mpit::codec
