// One sum, in each kind of storage that takes a different path through the core.
#pragma once

#include "support.hpp"

enum class StorageKind {
  permanent,
  guarded,
  narrow,
  floating,
  array,
  callback,
  array_callback,
  owned,
  bound
};

inline constexpr std::array all_storage_kinds{
    StorageKind::permanent,      StorageKind::guarded, StorageKind::narrow,
    StorageKind::floating,       StorageKind::array,   StorageKind::callback,
    StorageKind::array_callback, StorageKind::owned,   StorageKind::bound};

/// Of an array, the last element counts. Only the constructor makes assertions.
class Sum {
 public:
  static constexpr u64 failed = ~0ULL;

  explicit Sum(StorageKind kind) : storage_kind(kind), index(publish()) {}
  ~Sum() { destroy_object(resource); }
  Sum(const Sum &) = delete;
  Sum &operator=(const Sum &) = delete;

  /// From any thread.
  void add(u64 amount) {
    if (storage_kind == StorageKind::owned)
      owned_.add(amount);
    else if (storage_kind == StorageKind::narrow)
      narrow_ += amount;
    else if (storage_kind == StorageKind::floating)
      floating_ += static_cast<double>(amount);
    else
      wide_[1] += amount;
  }

  u64 read(const PerfvarHandle &perfvar_handle) const {
    Buffer buffer{};
    return perfvar_handle.read(&buffer) ? failed : decode(buffer);
  }

  u64 read_and_reset(const PerfvarHandle &perfvar_handle) const {
    Buffer buffer{};
    return perfvar_handle.readreset(&buffer) ? failed : decode(buffer);
  }

  int write(const PerfvarHandle &perfvar_handle, u64 value) const {
    if (storage_kind == StorageKind::floating)
      return perfvar_handle.write(static_cast<double>(value));
    if (storage_kind == StorageKind::narrow)
      return perfvar_handle.write(static_cast<unsigned>(value));
    return is_array() ? perfvar_handle.write(std::array<u64, 2>{0, value})
                      : perfvar_handle.write(value);
  }

 private:
  union Buffer {
    u64 wide[2];
    unsigned narrow;
    double floating;
  };

  bool is_array() const {
    return storage_kind == StorageKind::array || storage_kind == StorageKind::array_callback;
  }

  u64 decode(const Buffer &buffer) const {
    if (storage_kind == StorageKind::floating) return static_cast<u64>(buffer.floating);
    return storage_kind == StorageKind::narrow ? buffer.narrow : buffer.wide[is_array()];
  }

  int publish() {
    Declaration declared("sum", aggregate_class);
    switch (storage_kind) {
      case StorageKind::permanent:
        return library.perfvar(declared.at(&wide_[1]).flagged(MPIT_PERMANENT));
      case StorageKind::guarded:
        return library.perfvar(declared.at(&wide_[1]));
      case StorageKind::narrow:
        return library.perfvar(declared.at(&narrow_).typed(MPIT_UNSIGNED));
      case StorageKind::floating:
        return library.perfvar(declared.at(&floating_).typed(MPIT_DOUBLE));
      case StorageKind::array:
        return library.perfvar(declared.at(wide_.data(), 2));
      case StorageKind::callback:
      case StorageKind::array_callback:
        return library.perfvar(declared.from(get_).with(&mpit_variable::count, 1 + is_array()));
      case StorageKind::bound:
        resource = create_object(wide_.data());
        return library.perfvar(declared.in(comm_type, sizeof(u64)));
      case StorageKind::owned:
        owned_ = library.aggregate("sum", "");
    }
    return library.find_perfvar("sum");
  }

  std::array<std::atomic<u64>, 2> wide_{};
  std::atomic<unsigned> narrow_{0};
  std::atomic<double> floating_{0};
  mpit::Counter owned_;
  std::function<int(void *, void *)> get_ = [this](void *, void *value) {
    static_cast<u64 *>(value)[is_array()] = wide_[1];
    return MPIT_SUCCESS;
  };

 public:
  const StorageKind storage_kind;
  const Library library;
  MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
  const int index;
};
