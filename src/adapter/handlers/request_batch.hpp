// The requests that a wait or test was given, from before the library is invoked until they are
// counted.
#pragma once

#include <memory>

#include "adapter/library/handles.hpp"
#include "adapter/objects/status.hpp"
#include "measurement/hooks/completion.hpp"

namespace mpit::adapter {

/// An array that is on the stack when it is short. Its elements are not initialised.
template <class T, int stack_size>
class SmallArray {
 public:
  T *allocate(int size) {
    if (size > stack_size) [[unlikely]]
      heap_ = std::make_unique_for_overwrite<T[]>(size);
    return elements_ = size > stack_size ? heap_.get() : stack_;
  }
  T &operator[](int index) const { return elements_[index]; }

 private:
  T *elements_ = nullptr;
  T stack_[stack_size];
  std::unique_ptr<T[]> heap_;
};

/// With one element there is no pointer to follow.
template <class T>
class SmallArray<T, 1> {
 public:
  T *allocate(int /*size*/) { return &element_; }
  T &operator[](int /*index*/) { return element_; }
  const T &operator[](int /*index*/) const { return element_; }

 private:
  T element_{};
};

/// The requests that the library has completed: `count` of them, at `indices` or else the first.
struct CompletedRequests {
  int count = 0;
  const int *indices = nullptr;
};

template <Completion completion, int stack_size>
class RequestBatch {
 public:
  /// Claims the requests, and calls `on_claim(handle)` for each that is known. A null array or a
  /// negative count is left for the library to refuse.
  template <class OnClaim = decltype([](MPI_Request) {})>
  RequestBatch(int count, const MPI_Request *handles, OnClaim on_claim = {})
      : count_(stack_size == 1 || (handles && count > 0) ? count : 0), handles_(handles) {
    Request **claimed = claimed_.allocate(count_);
    for (int i = 0, end = count_; i < end; ++i) {
      Request *request = claimed[i] = handles ? requests.claim(get_key(handles[i])) : nullptr;
      if (request) on_claim(handles[i]);
      if (completion != Completion::wait && request && request->is_pending) request->polls.add();
    }
  }
  RequestBatch(const RequestBatch &) = delete;

  ~RequestBatch() {
    if (taken_count_ == count_) return;
    for (int i = count_ - 1; i >= 0; --i) {
      if (claimed_[i]) RequestTable::unclaim(*claimed_[i]);
    }
  }

  int size() const { return count_; }

  /// The request of a handle; null if it is unknown.
  Request *operator[](int index) const { return claimed_[index]; }

  /// The same, leaving it to the caller to remove.
  Request *take(int index) {
    ++taken_count_;
    return std::exchange(claimed_[index], nullptr);
  }

  /// Counts the completed requests, and divides `ticks` among them. `has_errors` stands for
  /// MPI_ERR_IN_STATUS: each status has its own result.
  template <bool has_errors = false>
  void complete(const Call &call, uint64_t ticks, CompletedRequests completed,
                const MPI_Status *statuses) {
    if (!completed.indices) completed.count = std::min(completed.count, count_);
    const TimeAttribution shares = attribute_time(ticks, completed);
    for (int k = 0; k < completed.count; ++k) {
      const int index = completed.indices ? completed.indices[k] : k;
      Request *request = get_completed(completed, k);
      if (!request) [[unlikely]]
        continue;
      constexpr bool allows_fast_path = !has_errors && completion != Completion::inspect;
      if (allows_fast_path && request->fast_path_kind == Operation::receive) [[likely]] {
        Handler::complete_receive_fast(call, *take(index), Status{&statuses[k]}, shares.awaited);
      } else if (allows_fast_path && request->fast_path_kind == Operation::send) [[likely]] {
        Handler::complete_send_fast(call, *take(index), shares.send);
      } else if (request->is_pending) {
        const bool has_failed = has_errors && statuses[k].MPI_ERROR != MPI_SUCCESS;
        if (has_failed && !has_ended_despite_error(index, statuses[k].MPI_ERROR)) continue;
        complete_one(call, index, has_failed ? nullptr : &statuses[k], shares.get_share(*request));
      }
    }
  }

  /// After a call that gave no statuses: ends the requests whose handles the library has cleared,
  /// and the persistent ones for which `has_ended(index)` is true.
  void end_without_status(const Call &call, auto has_ended) {
    for (int i = 0; completion != Completion::inspect && i < count_; ++i) {
      const Request *request = claimed_[i];
      if (!request || !request->is_pending) continue;
      if (handles_[i] == MPI_REQUEST_NULL || (request->operation.is_persistent && has_ended(i))) {
        complete_one(call, i, nullptr, 0);
      }
    }
  }

 private:
  using Handler = CompletionHandler<completion>;

  /// A call's time goes in equal shares to the receives and collectives that it completed, since
  /// sends seldom block beside those. If there are none, it goes to the sends.
  struct TimeAttribution {
    uint64_t awaited = 0, send = 0;  // the share of each

    uint64_t get_share(const Request &request) const {
      return is_awaited(request) ? awaited : send;
    }
  };

  static bool is_awaited(const Request &request) {
    return request.operation.kind > Operation::send;
  }

  TimeAttribution attribute_time(uint64_t ticks, CompletedRequests completed) const {
    if (!ticks || completed.count == 1) return {ticks, ticks};
    uint32_t awaited_count = 0;
    uint32_t send_count = 0;
    for (int k = 0; k < completed.count; ++k) {
      const Request *request = get_completed(completed, k);
      if (!request || !request->is_pending) continue;
      if (is_awaited(*request)) {
        ++awaited_count;
      } else {
        send_count += request->operation.kind == Operation::send;
      }
    }
    return awaited_count ? TimeAttribution{.awaited = ticks / awaited_count}
                         : TimeAttribution{.send = ticks / std::max(send_count, 1U)};
  }

  /// The k-th completed request; null if there is none, as at an index of MPI_UNDEFINED.
  Request *get_completed(CompletedRequests completed, int k) const {
    if (!completed.indices) return claimed_[k];
    const int index = completed.indices[k];
    return static_cast<unsigned>(index) < static_cast<unsigned>(count_) ? claimed_[index] : nullptr;
  }

  bool has_ended_despite_error(int index, int error) const {
    if (completion != Completion::inspect && handles_[index] == MPI_REQUEST_NULL) return true;
    return (completion == Completion::inspect || claimed_[index]->operation.is_persistent) &&
           error != MPI_ERR_PENDING;
  }

  void complete_one(const Call &call, int index, const MPI_Status *status, uint64_t ticks) {
    const bool has_handle = handles_[index] != MPI_REQUEST_NULL;
    if (Handler::complete(call, *claimed_[index], Status{status}, ticks, has_handle)) take(index);
  }

  int count_;
  int taken_count_ = 0;
  const MPI_Request *handles_;
  SmallArray<Request *, stack_size> claimed_;
};

}  // namespace mpit::adapter
