// Calls that start, complete and free requests.
#include "adapter/handlers/common.hpp"
#include "adapter/handlers/request_batch.hpp"

namespace mpit::adapter {
namespace {

constexpr int short_array_size = 128;

// Starting

template <int stack_size>
void start(auto &context, int count, MPI_Request *handles) {
  RequestBatch<Completion::wait, stack_size> batch{count, handles};
  if (!context.invoke()) return;
  for (int i = 0; i < batch.size(); ++i) {
    if (Request *request = batch[i]) {
      if (abi::start_may_change_handle && get_key(handles[i]) != request->key &&
          request->operation.is_persistent) {
        requests.rename(*request, get_key(handles[i]));
      }
      on_request_start(context.call, *request);
    }
  }
}

constexpr auto start_one = [](auto &context, MPI_Request *handle) { start<1>(context, 1, handle); };

constexpr auto start_all = [](auto &context, int count, MPI_Request *handles) {
  start<short_array_size>(context, count, handles);
};

// Completing. `flag` is null in a wait.

/// A call that completes at most one request: the one at `index`, or else the only one.
template <Completion completion, int stack_size>
void complete_one(auto &context, int count, const MPI_Request *handles, const int *index,
                  const int *flag) {
  RequestBatch<completion, stack_size> batch{count, handles};
  const StatusArgument status{context};
  if (!context.invoke()) [[unlikely]] {
    batch.end_without_status(context.call,
                             [&](int i) { return stack_size == 1 || (index && i == *index); });
  } else if (completion != Completion::wait && !*flag) {
    on_empty_poll(context.call);
  } else {
    batch.complete(context.call, context.get_ticks(), {1, index}, status.get_pointer());
  }
}

[[gnu::noinline, gnu::cold]] bool is_error_in_status(int result) {
  return run_unlocked([&] { return get_error_class(result) == MPI_ERR_IN_STATUS; });
}

/// Invokes a call that completes several requests, with statuses, and counts them.
/// `get_completed(has_failed)` says which they are.
void complete_with_statuses(auto &context, auto &batch, auto get_completed) {
  SmallArray<MPI_Status, short_array_size> own_statuses;
  MPI_Status *&statuses = context.template get_argument<-1>();
  if (statuses == MPI_STATUSES_IGNORE) statuses = own_statuses.allocate(batch.size());

  if (context.invoke()) {
    batch.complete(context.call, context.get_ticks(), get_completed(false), statuses);
  } else if (is_error_in_status(context.get_result())) {
    batch.template complete<true>(context.call, context.get_ticks(), get_completed(true), statuses);
  } else {
    batch.end_without_status(context.call, [](int /*index*/) { return false; });
  }
}

/// If one of the requests has failed, counts those that are complete and returns true.
[[gnu::noinline, gnu::cold]] bool count_if_any_failed(Call call, const auto &batch,
                                                      const MPI_Request *handles) {
  if (!abi::is_error_index_known()) return false;
  MPI_Status status;
  const auto is_complete = [&](int index) {
    const Request *request = batch[index];
    if (!request || !request->is_pending || request->operation.kind == Operation::other)
      return false;
    int flag = 0;
    run_unlocked([&] { pmpi.Request_get_status(handles[index], &flag, &status); });
    return flag != 0;
  };
  bool has_failed = false;
  for (int i = 0; i < batch.size(); ++i) {
    has_failed |= batch[i] && abi::peek_error(handles[i]) && is_complete(i);
  }
  for (int i = 0; has_failed && i < batch.size(); ++i) {
    if (!is_complete(i)) continue;
    const Status outcome{abi::peek_error(handles[i]) ? nullptr : &status};
    CompletionHandler<Completion::inspect>::complete(call, *batch[i], outcome, 0, true);
  }
  return has_failed;
}

/// MPI_Waitall, MPI_Testall and MPI_Request_get_status_all. If a request has failed before the
/// call, Open MPI's result depends on whether statuses are ignored; so mpit then leaves them so.
template <Completion completion>
void complete_all(auto &context, int count, const MPI_Request *handles, const int *flag) {
  constexpr bool checks_errors = abi::can_peek_error && completion != Completion::inspect;
  int errors = 0;
  RequestBatch<completion, short_array_size> batch{count, handles, [&](MPI_Request handle) {
                                                     if constexpr (checks_errors)
                                                       errors |= abi::peek_error(handle);
                                                   }};
  if constexpr (checks_errors) {
    if (errors && context.template get_argument<-1>() == MPI_STATUSES_IGNORE &&
        count_if_any_failed(context.call, batch, handles)) [[unlikely]] {
      context.invoke();
      const bool has_completed = completion == Completion::wait || (flag && *flag);
      return batch.end_without_status(context.call,
                                      [&](int i) { return has_completed && batch[i]->is_counted; });
    }
  }
  complete_with_statuses(context, batch, [&](bool has_failed) {
    const bool has_completed = completion == Completion::wait || has_failed || *flag;
    if (!has_completed) on_empty_poll(context.call);
    return CompletedRequests{has_completed ? count : 0};
  });
}

template <Completion completion>
constexpr auto poll_one = [](auto &context, const MPI_Request *handle, int *flag, Unused) {
  complete_one<completion, 1>(context, 1, handle, nullptr, flag);
};

template <Completion completion>
constexpr auto poll_any =
    [](auto &context, int count, const MPI_Request *handles, int *index, int *flag, Unused) {
      complete_one<completion, short_array_size>(context, count, handles, index, flag);
    };

template <Completion completion>
constexpr auto poll_all = [](auto &context, int count, const MPI_Request *handles, int *flag,
                             Unused) { complete_all<completion>(context, count, handles, flag); };

template <Completion completion>
constexpr auto complete_some = [](auto &context, int count, const MPI_Request *handles,
                                  int *completed_count, int *indices, Unused) {
  RequestBatch<completion, short_array_size> batch{count, handles};
  complete_with_statuses(context, batch, [&](bool /*has_failed*/) {
    if (*completed_count == 0) on_empty_poll(context.call);
    return CompletedRequests{*completed_count == MPI_UNDEFINED ? 0 : *completed_count, indices};
  });
};

constexpr auto wait_one = [](auto &context, MPI_Request *handle, Unused) {
  complete_one<Completion::wait, 1>(context, 1, handle, nullptr, nullptr);
};

constexpr auto wait_any = [](auto &context, int count, MPI_Request *handles, int *index, Unused) {
  complete_one<Completion::wait, short_array_size>(context, count, handles, index, nullptr);
};

constexpr auto wait_all = [](auto &context, int count, MPI_Request *handles, Unused) {
  complete_all<Completion::wait>(context, count, handles, nullptr);
};

constexpr auto wait_some = complete_some<Completion::wait>;
constexpr auto test_one = poll_one<Completion::test>;
constexpr auto test_any = poll_any<Completion::test>;
constexpr auto test_all = poll_all<Completion::test>;
constexpr auto test_some = complete_some<Completion::test>;
constexpr auto inspect_any = poll_any<Completion::inspect>;
constexpr auto inspect_all = poll_all<Completion::inspect>;
constexpr auto inspect_some = complete_some<Completion::inspect>;

constexpr auto inspect_one = [](auto &context, MPI_Request handle, int *flag, auto status) {
  poll_one<Completion::inspect>(context, &handle, flag, status);
};

constexpr auto test_partition = [](auto &context, MPI_Request handle, Unused, int *flag) {
  if (!context.invoke()) return;
  if (Request *request = requests.find_oldest(get_key(handle))) request->polls.add();
  if (!*flag) on_empty_poll(context.call);
};

// Creating, cancelling and freeing

constexpr auto cancel_request = [](auto &context, MPI_Request *handle) {
  Request *request = handle ? requests.find_oldest(get_key(*handle)) : nullptr;
  if (request && request->is_pending) on_request_cancel(*request);
  context.invoke();
};

constexpr auto free_request = [](auto &context, MPI_Request *handle) {
  RequestBatch<Completion::wait, 1> batch{1, handle};
  if (!context.invoke() || !batch[0]) return;
  if (batch[0]->is_pending) batch[0]->clear_pending();
  requests.remove(*batch.take(0));
};

constexpr auto start_generalized = [](auto &context, auto... arguments) {
  wrap_callbacks(context.template get_argument<0>(), context.template get_argument<1>(),
                 context.template get_argument<2>());
  post_request(context, arguments...);
};

}  // namespace

void add_completion_wrappers(WrapperTable &wrappers) {
#include "functions/completion.inc"
}

}  // namespace mpit::adapter
