#include "measurement/base/notes.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "measurement/base/publisher.hpp"

namespace mpit::measurement {
namespace {

constinit SharedValue<int> is_out_of_memory;

/// Several times the length of all notes together. The last character stays 0.
constinit SharedValue<char> notes[4096];
constinit std::atomic<size_t> notes_length = 0;

}  // namespace

void add_note(std::string_view sentence) noexcept {
  if (std::ranges::contains_subrange(notes, sentence, {}, &SharedValue<char>::get)) return;
  size_t index = notes_length.fetch_add(sentence.size() + 1);
  if (index + sentence.size() + 1 >= std::size(notes)) return;
  // Backwards, so that a reader sees the sentence only when it is complete.
  notes[index + sentence.size()].set('\n');
  for (size_t i = sentence.size(); i-- > 0;) notes[index + i].set_with_release(sentence[i]);
}

void report_out_of_memory() noexcept {
  if (std::atomic_ref{is_out_of_memory.value}.exchange(1)) return;
  std::fputs("mpit: out of memory; the job continues, but its metrics are incomplete\n", stderr);
}

void publish_memory_state() {
  Publisher{MPIT_VERBOSITY_USER_DETAILED}.add_generic(
      "process.out_of_memory", is_out_of_memory,
      "1 if mpit has run out of memory, so that its metrics are incomplete");
}

void publish_notes() {
  Publisher{MPIT_VERBOSITY_USER_DETAILED}.add_generic(
      "process.notes", notes,
      "A line for each limit that was reached and each switch that stayed off, with the cause");
}

}  // namespace mpit::measurement
