#include "core/base/memory.hpp"

#include <new>

namespace mpit::core {

namespace {

constexpr size_t smallest_mapped_block = 16384;

}  // namespace

Block::Block(size_t size) : size_(size) {
  if (size <= sizeof small_) return;
  data_ = size < smallest_mapped_block ? new std::byte[size]() : support::map_pages(size);
  if (!data_) throw std::bad_alloc();
}

Block::~Block() {
  if (data_ == small_) return;
  if (size_ < smallest_mapped_block)
    delete[] data();
  else
    support::unmap_pages(data_, size_);
}

}  // namespace mpit::core
