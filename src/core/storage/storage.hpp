// A variable's storage: memory, per-thread cells, or callbacks.
#pragma once

#include "core/base/memory.hpp"
#include "core/storage/counters.hpp"
#include "core/storage/values.hpp"

namespace mpit::core {

/// A variable at one object. The caller keeps the provider and the object valid.
struct Storage {
  const Variable &variable;
  void *object = nullptr;
  int count = variable.count;
  void *handle = nullptr;  ///< the delegate's

  /// Determines `count`, and opens the delegate's handle, if there is a delegate.
  int open();
  void close() const;

  /// The size of all elements, without a stride.
  size_t size() const { return size_t{variable.element_size} * count; }

  /// The first element, for a variable that has memory.
  std::byte *memory() const {
    return variable.address ? static_cast<std::byte *>(variable.address)
                            : static_cast<std::byte *>(object) + variable.offset;
  }

  /// Runs `action(Elements)` on a copy of the elements if they come from a callback, or else on
  /// the live ones.
  template <class Action>
  int with_elements(Action &&action) const;

  /// Fills a tool's buffer from a control variable.
  int read(ToolApi api, void *buffer) const;

  /// Validates a tool's buffer and passes it to the provider.
  int write(ToolApi api, const void *buffer) const;

  /// Passes validated, contiguous elements to the provider.
  int store(const std::byte *elements) const;
};

/// A variable's elements, by index. Cheap to copy, and a copy stays in registers through a loop.
class Elements {
 public:
  /// The elements are contiguous if `stride` is 0. A null `first` selects the per-thread cells.
  Elements(const Variable &variable, const std::byte *first, size_t stride = 0)
      : first_(first),
        stride_(stride ? stride : variable.element_size),
        storage_(variable.storage),
        cell_(variable.cell) {}

  Word operator()(int i) const {
    if (!first_) [[unlikely]]
      return sum_cells(cell_ + i);
    const std::byte *address = first_ + stride_ * i;
    if (storage_ == MPIT_UNSIGNED_LONG_LONG) [[likely]]
      return load_element(MPIT_UNSIGNED_LONG_LONG, address);
    return load_element(storage_, address);
  }

 private:
  const std::byte *first_;
  size_t stride_;
  MPIT_Datatype storage_;
  uint32_t cell_;
};

template <class Action>
int Storage::with_elements(Action &&action) const {
  if (!variable.has_callback())
    return action(Elements(variable, variable.cell ? nullptr : memory(), variable.stride));
  Scratch scratch;
  std::byte *copy = scratch.allocate(size());
  if (!copy) return MPIT_ERR_MEMORY;
  const int code = variable.delegate
                       ? call_provider(variable.delegate->read, variable.context, handle, copy)
                       : call_provider(variable.get, variable.context, object, copy);
  return code ? code : action(Elements(variable, copy));
}

}  // namespace mpit::core
