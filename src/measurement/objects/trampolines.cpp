#include "measurement/objects/trampolines.hpp"

#include <array>
#include <utility>

#include "measurement/base/notes.hpp"
#include "measurement/base/thread_state.hpp"

namespace mpit::measurement {

/// A slot keeps its callback forever: the library may hold a trampoline for longer than we see.
struct Trampoline::Slot {
  SharedValue<Callback> callback;
  SharedValue<Counter *> invocations;
  SharedValue<bool> has_error_code;
  bool is_reserved = false;
};

namespace {

// Every MPI callback, in C or Fortran, takes at most seven integers or pointers and returns an
// int or nothing. Forwarding seven words therefore serves them all.
using Word = intptr_t;
using WordCallback = Word (*)(Word, Word, Word, Word, Word, Word, Word);

using Slot = Trampoline::Slot;
constexpr size_t slot_count = 512;
constinit std::array<Slot, slot_count> slots{};

[[gnu::noinline]] Word invoke_callback(Word a, Word b, Word c, Word d, Word e, Word f, Word g,
                                       Slot &slot) {
  if (slot.invocations.get()) {
    const LockGuard locked;
    if (Counter *invocations = slot.invocations.get()) invocations->add();
  }
  const bool is_in_call = ThreadState::get_current().entry.value != outside_mpi;
  const CallbackScope scope;
  const int *error_code =
      is_in_call && slot.has_error_code.get() ? reinterpret_cast<int *>(b) : nullptr;
  const bool has_failed = error_code && *error_code != 0;
  const Word result = reinterpret_cast<WordCallback>(slot.callback.get())(a, b, c, d, e, f, g);
  if (has_failed && *error_code == 0) this_thread->note_suppressed_error();
  return result;
}

template <size_t index>
[[gnu::no_sanitize_address]] Word trampoline(Word a, Word b, Word c, Word d, Word e, Word f,
                                             Word g) {
  return invoke_callback(a, b, c, d, e, f, g, slots[index]);
}

constexpr auto trampolines = []<size_t... index>(std::index_sequence<index...>) {
  return std::array<WordCallback, slot_count>{&trampoline<index>...};
}(std::make_index_sequence<slot_count>{});

}  // namespace

Trampoline::Trampoline(Callback &callback) {
  // Null and the small integers that stand for predefined callbacks mean something to the library.
  if (reinterpret_cast<uintptr_t>(callback) < 4096) return;
  for (size_t index = 0; index < slot_count; ++index) {
    Slot &slot = slots[index];
    if (slot.is_reserved || (slot.callback.value && slot.callback.value != callback)) continue;
    slot.callback.set(callback);
    slot.is_reserved = true;
    slot_ = &slot;
    callback = reinterpret_cast<Callback>(trampolines[index]);
    return;
  }
  add_note("There are over 512 callbacks, so the MPI calls that later ones make are not counted.");
}

void Trampoline::count_invocations(Counter &invocations) {
  if (slot_) slot_->invocations.set(&invocations);
}

void Trampoline::detect_suppressed_errors() {
  if (slot_) slot_->has_error_code.set(true);
}

Trampoline &Trampoline::operator=(Trampoline &&other) noexcept {
  std::swap(slot_, other.slot_);
  return *this;
}

Trampoline::~Trampoline() {
  if (!slot_) return;
  slot_->invocations.set(nullptr);
  slot_->has_error_code.set(false);
  slot_->is_reserved = false;
}

}  // namespace mpit::measurement
