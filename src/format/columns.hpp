// The encodings of a column's values. Numbers are bit-packed, and are read in place by index.
#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/limits.hpp"
#include "format/quantity.hpp"

namespace mpit::codec {

/// Converts between the host's byte order and little-endian.
template <typename Integer>
Integer swap_little_endian(Integer value) {
  return std::endian::native == std::endian::little ? value : std::byteswap(value);
}

/// Appends `value` as unsigned LEB128.
void append_varint(std::string &output, std::uint64_t value);

/// Appends the size of `bytes`, and `bytes`.
void append_block(std::string &output, std::string_view bytes);

/// Consumes encoded bytes. Reading past their end throws FormatError.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }
  std::size_t size() const { return bytes_.size(); }

  std::string_view read_bytes(std::uint64_t size) {
    if (size > bytes_.size()) throw_error("a field extends past the end of its block");
    const std::string_view result(bytes_.data(), size);  // NOLINT(*-stringview-data-usage)
    bytes_.remove_prefix(size);
    return result;
  }

  std::uint64_t read_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(read_bytes(1).front());
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw_error("a varint is longer than 10 bytes");
  }

  std::string_view read_block() { return read_bytes(read_varint()); }

  [[noreturn]] static void throw_error(const char *message);

 private:
  std::string_view bytes_;
};

/// A view of unsigned integers, each stored as `base + step * n` with the same bit width for `n`.
class IntegerColumn {
 public:
  static void append(std::string &output, std::span<const std::uint64_t> values);

  IntegerColumn() = default;

  /// Consumes a column of `count` values, which must be below 2^57.
  IntegerColumn(ByteReader &input, std::size_t count)
      : base_(input.read_varint()), width_(input.read_varint()) {
    if (width_ == 0) return;
    if (width_ > max_unaligned_width && width_ != 64) ByteReader::throw_error("invalid bit width");
    step_ = input.read_varint();
    bits_ = input.read_bytes((count * width_ + 7) / 8);
  }

  bool is_constant() const { return width_ == 0; }

  std::uint64_t operator[](std::size_t index) const {
    if (width_ == 0) return base_;
    const std::size_t bit = index * width_, start = bit / 8;
    std::uint64_t word = 0;
    if (start + sizeof word <= bits_.size()) {
      std::memcpy(&word, bits_.data() + start, sizeof word);
      word = swap_little_endian(word);
    } else {
      for (std::size_t byte = bits_.size(); byte > start; byte--) {
        word = word << 8 | static_cast<unsigned char>(bits_[byte - 1]);
      }
    }
    return base_ + step_ * (word >> bit % 8 & ~std::uint64_t{0} >> (64 - width_));
  }

 private:
  /// A value of this width fits one 64-bit load at any bit offset.
  static constexpr unsigned max_unaligned_width = 56;

  std::uint64_t base_ = 0, width_ = 0, step_ = 0;
  std::string_view bits_;
};

/// A view of numbers: any 64-bit integer and any double, without loss.
class NumberColumn {
 public:
  class Builder {
   public:
    explicit Builder(std::size_t capacity) {
      kinds_.reserve(capacity);
      words_.reserve(capacity);
    }

    template <typename Number>
    void add(Number number) {
      if constexpr (std::is_floating_point_v<Number>) {
        add_real(number);
      } else if constexpr (std::is_signed_v<Number>) {
        const auto word = static_cast<std::uint64_t>(number);
        number < 0 ? add_word(negative, -word) : add_word(natural, word);
      } else {
        add_word(natural, static_cast<std::uint64_t>(number));
      }
    }

    void append_to(std::string &output) const;

   private:
    void add_real(double number);
    void add_real(Quantity number);
    void add_word(std::uint64_t kind, std::uint64_t word) {
      kinds_.push_back(kind);
      words_.push_back(word);
    }

    std::vector<std::uint64_t> kinds_, words_;
  };

  NumberColumn() = default;
  NumberColumn(ByteReader &input, std::size_t count) : kinds_(input, count), words_(input, count) {}

  /// `Real` is double or Quantity.
  template <typename Real>
  Real get(std::size_t index) const {
    const std::uint64_t word = words_[index];
    switch (kinds_[index]) {
      case natural:
        return static_cast<Real>(word);
      case negative:
        return -static_cast<Real>(word);
      case billionths:
        return static_cast<double>(word) / 1e9;
      default:
        return std::bit_cast<double>(word);
    }
  }

  /// 0 for a number that is not a 64-bit unsigned integer.
  std::uint64_t get_unsigned(std::size_t index) const {
    return kinds_[index] == natural ? words_[index] : 0;
  }

 private:
  enum Kind { natural, negative, billionths, binary64 };

  IntegerColumn kinds_, words_;
};

/// Appends a string of a column, without the prefix that it shares with the `previous` one.
void append_string(std::string &output, std::string_view text, std::string_view previous);

/// The inverse of append_string.
std::string read_string(ByteReader &input, std::string_view previous);

}  // namespace mpit::codec
