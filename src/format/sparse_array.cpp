#include "format/sparse_array.hpp"

#include <ranges>

namespace mpit {

SparseArray::SparseArray(std::vector<Element> elements) {
  if (!std::ranges::is_sorted(elements, {}, &Element::index)) {
    std::ranges::sort(elements, {}, &Element::index);
  }
  std::vector<std::uint64_t> gaps;
  gaps.reserve(elements.size());
  codec::NumberColumn::Builder values(elements.size());
  for (auto element = elements.begin(); element != elements.end();) {
    const int index = element->index;
    Quantity sum = 0;
    for (; element != elements.end() && element->index == index; ++element) sum += element->value;
    if (sum == 0) continue;
    gaps.push_back(index - gaps.size());
    values.add(sum);
  }
  if (gaps.empty()) return;
  codec::append_varint(bytes_, gaps.size());
  codec::IntegerColumn::append(bytes_, gaps);
  values.append_to(bytes_);
  bytes_.shrink_to_fit();
}

SparseArray SparseArray::from_bytes(std::string bytes) {
  SparseArray array;
  array.bytes_ = std::move(bytes);
  if (array.empty()) return array;
  const std::size_t size = array.size();
  if (size == 0 || size > limits::ranks) throw FormatError("an array's size is out of range");
  const codec::IntegerColumn gaps = array.begin().gaps_;
  bool is_valid = gaps[size - 1] <= limits::ranks - size;
  for (std::size_t position = 1; position < size && !gaps.is_constant(); position++) {
    is_valid &= gaps[position - 1] <= gaps[position];
  }
  if (!is_valid) throw FormatError("an array's indices are out of range or not ascending");
  return array;
}

Quantity SparseArray::operator[](int index) const {
  const Iterator view = begin();
  const auto positions = std::views::iota(0, static_cast<int>(view.size_));
  const auto found = std::ranges::partition_point(
      positions, [&](int position) { return view.get_index(position) < index; });
  if (found == positions.end() || view.get_index(*found) != index) return 0;
  return view.values_.get<Quantity>(*found);
}

int SparseArray::get_extent() const { return empty() ? 0 : begin().get_index(size() - 1) + 1; }

}  // namespace mpit
