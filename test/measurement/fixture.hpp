// Drives measurement as an adapter does, with integers for handles.
#pragma once

#include "measurement/hooks/completion.hpp"
#include "measurement/startup.hpp"
#include "support/catch.hpp"

using namespace mpit::measurement;

/// Rank 0 of 8, with the lock held, a communicator of the even ranks, and a datatype of 4 bytes.
struct MeasurementFixture {
  static constexpr int world_size = 8;

  MeasurementFixture() {
    if (totals.size.value == 0) set_world(0, world_size);
    comm->describe(0, Members{std::vector{0, 2, 4, 6}});
    datatype->size = 4;
  }
  MeasurementFixture(const MeasurementFixture &) = delete;
  ~MeasurementFixture() {
    table<Communicator>.release_handle(*comm);
    table<Datatype>.release_handle(*datatype);
  }

  /// A new object that is counted as the application's.
  template <class T>
  static IntrusivePtr<T> create(int handle) {
    T &object = table<T>.add(handle);
    on_object_create(object, nullptr);
    return &object;
  }

  static ThreadState &get_started_thread() {
    [[maybe_unused]] static const bool is_started =
        (start_measurement({}, {sizeof(int), sizeof(int)}), true);
    return ThreadState::get_current();
  }

  LockGuard locked{get_started_thread()};
  IntrusivePtr<Communicator> comm = create<Communicator>(1);
  IntrusivePtr<Datatype> datatype = create<Datatype>(1);
};

/// A StatusView.
struct FakeStatus {
  int source = 0;
  uint64_t bytes = 0;
  bool was_cancelled = false, has_succeeded = true;

  explicit operator bool() const { return has_succeeded; }
  int get_source() const { return source; }
  static int get_tag() { return 0; }
  uint64_t get_bytes() const { return bytes; }
  bool is_cancelled() const { return was_cancelled; }
};

using Counts = std::vector<uint64_t>;
