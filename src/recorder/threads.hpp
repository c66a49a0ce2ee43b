// The recorder's threads take none of the application's signals, and none of its descriptors.
#pragma once

#include <functional>
#include <thread>

namespace mpit::recording {

/// Runs `body` on a new thread that blocks all signals. It must not throw.
std::thread start_thread(std::function<void()> body);

/// Gives the calling thread a descriptor table of its own, which has only a copy of the standard
/// error. Whatever the application closes and opens then has no effect on this thread's files, nor
/// the reverse. Its new descriptors are numbered from 1024 - `spare_count`, which must differ among
/// concurrent threads. Returns false if the kernel refuses.
bool unshare_descriptors(int spare_count);

/// Runs `action` on a thread that has called unshare_descriptors(), if there can be one. Waits for
/// it.
void run_with_private_descriptors(const std::function<void()> &action);

}  // namespace mpit::recording
