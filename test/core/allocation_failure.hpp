// Makes allocations fail. A program that links this has its operator new and mmap replaced.
#pragma once

#include <functional>

/// How many more of this thread's allocations succeed; negative for all.
extern constinit thread_local long remaining_allocations;

/// Runs `attempt` with memory running out at its first allocation, then at its second, and so on
/// until it succeeds. After each failure, runs `check`. Returns the number of failures.
int fail_each_allocation(
    const std::function<int()> &attempt, const std::function<void()> &check = [] {});
