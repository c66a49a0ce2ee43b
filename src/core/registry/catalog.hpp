#pragma once

#include <string>
#include <string_view>

#include "core/base/growing_array.hpp"

namespace mpit::core {

class Provider;

/// A published variable, category, enumeration, event type or source. Immutable, and never freed.
struct Entry {
  virtual ~Entry() = default;

  /// Whether tools get the same description as for `other`, which has the same kind and name.
  virtual bool has_same_metadata(const Entry & /*other*/) const { return false; }

  /// Whether `old`, which may be null, has the same name and metadata and a retired provider, as
  /// when a plugin is reloaded.
  bool can_replace(const Entry *old) const;

  std::string name;
  std::string description;
  Provider *provider = nullptr;
  const Entry *predecessor = nullptr;  ///< the entry that it replaced; old handles still use it
  int index = -1;
  int parent_category = -1;  ///< the category that its dotted name implies, if any
};

/// The entries of one kind, by index and by name. It grows under the lock and is read without.
class Catalog {
 public:
  int size() const { return entries_.size(); }

  /// Returns null for an invalid index.
  Entry *at(int index) const {
    const auto entries = entries_.items();
    return static_cast<unsigned>(index) < entries.size()
               ? __atomic_load_n(&entries[index], __ATOMIC_ACQUIRE)
               : nullptr;
  }

  /// Returns null for an unknown name.
  Entry *find(std::string_view name) const;

  /// Reserves capacity for `more` entries, so that adding them cannot fail.
  void reserve(int more);

  /// Appends `entry`, whose name is new.
  void add(std::unique_ptr<Entry> entry);

  /// Replaces the entry that has the same name. Returns the index.
  int replace(std::unique_ptr<Entry> entry);

 private:
  /// Open addressing. A bucket holds the name's hash in its high half and the index + 1 in its low
  /// half, or 0.
  struct NameIndex {
    size_t mask;
    std::unique_ptr<std::atomic<uint64_t>[]> buckets;
    const NameIndex *previous;  // readers may still use it

    void insert(uint64_t bucket) const;
  };

  GrowingArray<Entry *> entries_;
  std::atomic<const NameIndex *> names_{nullptr};
};

}  // namespace mpit::core
