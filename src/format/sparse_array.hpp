#pragma once

#include <iterator>
#include <utility>

#include "format/columns.hpp"

namespace mpit {

/// An immutable array of quantities that stores only the nonzero ones, packed as in a record's
/// file. Iterates in ascending order of index.
class SparseArray {
 public:
  struct Element {
    int index;
    Quantity value;
  };

  /// Valid as long as its array.
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using iterator_concept = std::forward_iterator_tag;
    using difference_type = std::ptrdiff_t;
    using value_type = Element;
    using reference = Element;

    Iterator() = default;
    Element operator*() const { return {get_index(position_), values_.get<Quantity>(position_)}; }
    Iterator &operator++() { return ++position_, *this; }
    Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
    bool operator==(const Iterator &other) const {
      return size_ - position_ == other.size_ - other.position_;
    }

   private:
    friend class SparseArray;
    explicit Iterator(codec::ByteReader input)
        : size_(input.read_varint()), gaps_(input, size_), values_(input, size_) {}
    int get_index(std::size_t position) const {
      return static_cast<int>(position + gaps_[position]);
    }

    std::size_t position_ = 0, size_ = 0;
    codec::IntegerColumn gaps_;  ///< index minus position, which is small in a dense array
    codec::NumberColumn values_;
  };

  SparseArray() = default;

  /// From `elements` in any order. Those with the same index add up. No index may be negative.
  explicit SparseArray(std::vector<Element> elements);

  /// The inverse of get_bytes(). Throws FormatError.
  static SparseArray from_bytes(std::string bytes);
  const std::string &get_bytes() const { return bytes_; }

  /// The value at `index`; 0 if none is stored.
  Quantity operator[](int index) const;

  /// The number of stored elements.
  std::size_t size() const { return empty() ? 0 : codec::ByteReader(bytes_).read_varint(); }
  bool empty() const { return bytes_.empty(); }

  /// The last stored index plus 1; 0 for an empty array.
  int get_extent() const;

  Iterator begin() const { return empty() ? end() : Iterator(codec::ByteReader(bytes_)); }
  Iterator end() const { return {}; }

  bool operator==(const SparseArray &) const = default;

 private:
  std::string bytes_;
};

}  // namespace mpit
