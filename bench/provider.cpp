#include <mpit/events.hpp>
#include <mpit/provider.hpp>

namespace {

// NOLINTBEGIN(bugprone-throwing-static-initialization): the documented way to declare them
const mpit::Provider bench{"bench"};
const auto sends = bench.counter("sends", "Messages sent");
const auto queue = bench.level("queue", "Messages waiting");
const auto limit = bench.control("eager_limit", 8192, "In bytes");
const mpit::Event<int> matched{bench, "matched", "tag", "A match"};
// NOLINTEND(bugprone-throwing-static-initialization)

void publish() {}  // Static construction has done it.
void count_send() { sends.add(); }
void set_queue(uint64_t length) { queue.set(length); }
int eager_limit() { return limit.get(); }
void raise_match(int tag) { matched.raise(MPIT_REQUIRE_NONE, tag); }

}  // namespace

#include "provider_cases.h"
