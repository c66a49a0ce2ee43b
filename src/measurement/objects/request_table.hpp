// Maps handles to requests. Everything here needs the measurement lock.
#pragma once

#include "measurement/base/notes.hpp"
#include "measurement/objects/request.hpp"

namespace mpit::measurement {

/// Each handle value has a permanent request, its head: libraries reuse values, so there are only
/// as many as were live at once. Further live requests with that value form a list behind it. That
/// happens when a library gives one value to all requests that complete immediately, and briefly
/// when it reuses a value before the thread that completed the last request has reported it.
class RequestTable {
 public:
  void initialize() { heads_.initialize(); }

  /// Adds the request that a call has created, and returns it; null without memory. Only one that
  /// `has_stable_key` may become a head, since a head cannot be renamed.
  Request *add(CallOrigin origin, uint64_t key, Operation &&operation,
               std::unique_ptr<RequestDetails> details = {}, bool has_stable_key = true) {
    Request *request = allocate(key, has_stable_key);
    if (!request) [[unlikely]]
      return nullptr;
    const bool starts_now = !operation.is_persistent;
    request->function = origin.function;
    request->state = Request::held;
    request->is_pending = starts_now;
    request->is_counted = false;
    const bool is_message =
        operation.kind == Operation::send || operation.kind == Operation::receive;
    request->fast_path_kind =
        is_message && starts_now && !details ? operation.kind : Operation::other;
    std::construct_at(&request->operation, std::move(operation));
    if (details) request->details = std::move(details);
    if (starts_now) totals.pending_requests.increment();
    on_object_create(*request, origin.site);
    return request;
  }

  /// The request that a handle stands for; null if there is none.
  Request *find_oldest(uint64_t key) {
    Request *head = heads_.find(key);
    if (head->state == Request::held || head->state == Request::claimed) return head;
    return head->last_claimed ? head->last_claimed : head->next;
  }

  /// Takes the oldest unclaimed request of a handle for the call in progress; null if there is
  /// none. Claim before calling the library, which may give the value to another thread at once.
  Request *claim(uint64_t key) {
    Request &head = *heads_.find(key);
    if (head.state == Request::held) [[likely]] {
      head.state = Request::claimed;
      return &head;
    }
    Request *request = head.next;
    if (!request) return nullptr;
    head.last_claimed = request;
    head.next = request->next;
    if (!head.next) head.tail = &head.next;
    return request;
  }

  /// Puts a claimed request back.
  static void unclaim(Request &request) {
    request.state = Request::held;
    if (Request *head = request.head) [[unlikely]] {
      if (!head->next) head->tail = &request.next;
      request.next = std::exchange(head->next, &request);
      head->last_claimed = nullptr;
    }
  }

  /// Gives another handle to a claimed request that was added without a stable key.
  void rename(Request &request, uint64_t key) {
    Request *head = heads_.find(key);
    if (head == heads_.get_sentinel()) head = add_head(key);
    if (!head) return;
    std::exchange(request.head, head)->last_claimed = nullptr;
    request.key = head->key;
  }

  /// Removes a claimed request that is not pending, and whose handle the application has lost.
  void remove(Request &request) {
    request.state = Request::removing;
    if (request.head) request.head->last_claimed = nullptr;  // no tool may find it from here on
    count_free(request);
    if (is_watched(request)) [[unlikely]]
      report_removal(request);
    std::destroy_at(&request.operation);
    if (request.details) [[unlikely]]
      delete_details(request);
    deallocate(request);
  }

  /// The same for one with a `fast_path_kind` that no tool watches, whatever `is_pending` says.
  void remove_fast(Request &request) {
    Communicator &comm = *request.operation.comm;
    Datatype &datatype = *request.operation.datatype;
    count_free(request);
    deallocate(request);
    release_reference(comm);
    release_reference(datatype);
  }

 private:
  void deallocate(Request &request) {
    if (Request *head = request.head) {
      head->last_claimed = nullptr;
      request.next = std::exchange(free_list_, &request);
    } else {
      request.state = Request::vacant;
    }
  }

  /// A vacant request, last among those with `key`; null without memory.
  Request *allocate(uint64_t key, bool may_be_head) {
    Request *head = heads_.find(key);
    if (head->state == Request::vacant && !head->next && may_be_head) return head;
    if (head == heads_.get_sentinel()) [[unlikely]] {
      head = add_head(key);
      if (!head || may_be_head) return head;
    }
    Request *request = pop_free_list(key, head);
    if (request) *std::exchange(head->tail, &request->next) = request;
    return request;
  }

  Request *pop_free_list(uint64_t key, Request *head) {
    if (!free_list_ && !extend_free_list()) return nullptr;
    Request *request = std::exchange(free_list_, free_list_->next);
    request->key = key;
    request->head = head;
    request->next = nullptr;
    return request;
  }

  [[gnu::noinline, gnu::cold]] Request *add_head(uint64_t key) noexcept {
    Request *head = pop_free_list(key, nullptr);
    if (!head) return nullptr;
    head->state = Request::vacant;
    heads_.insert(head);
    return head;
  }

  [[gnu::noinline, gnu::cold]] bool extend_free_list() noexcept {
    free_list_ = new (std::nothrow) Request;
    if (!free_list_) report_out_of_memory();
    return free_list_;
  }

  [[gnu::noinline, gnu::cold]] static void report_removal(Request &request) noexcept {
    report_state(request, MPIT_RESOURCE_FREED);
    report_state(request, MPIT_RESOURCE_DESTROYED);
    request.id = MPIT_MPI_RESOURCE_NULL;
  }

  [[gnu::noinline, gnu::cold]] static void delete_details(Request &request) {
    request.details.reset();
  }

  support::HashIndex<Request> heads_;
  Request *free_list_ = nullptr;
};

constinit inline RequestTable requests;

}  // namespace mpit::measurement
