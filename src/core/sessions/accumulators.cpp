#include "core/sessions/accumulators.hpp"

#include "core/sessions/counter_offset.hpp"
#include "core/storage/levels.hpp"

namespace mpit::core {

Accumulator::Accumulator(const Storage &storage, ToolApi api)
    : Binding(storage),
      api_(api),
      final_(storage.variable.permanent ? 0 : std::max<size_t>(storage.size(), 1)) {}

[[gnu::flatten]] int Accumulator::read(void *buffer) {
  return with_elements(
      [&](const Elements &now) { return converter().export_value(storage_.count, now, buffer); });
}

int Accumulator::set_running(bool running) {
  update_demand(running);
  return MPIT_SUCCESS;
}

int Accumulator::replace(const void * /*written*/, void * /*old*/) { return MPIT_ERR_NOWRITE; }

void Accumulator::update_demand(bool running) {
  if (!variable().demand) return;
  with_storage([&](const Storage &) {
    demand_added_.fetch_add(running ? 1 : -1, relaxed);
    __atomic_fetch_add(variable().demand, running ? 1 : -1, __ATOMIC_RELAXED);
    return MPIT_SUCCESS;
  });
}

void Accumulator::save_final_value() {
  const int code = storage_.with_elements([&](Elements now) -> int {
    const Elements retained(variable(), final_.data());
    for (int i = 0; i < storage_.count; ++i)
      if (const Word element = now(i); element != retained(i))
        store_element(variable().storage, final_.data() + size_t{variable().element_size} * i,
                      element);
    return MPIT_SUCCESS;
  });
  final_status_.store(code, release);
}

void Accumulator::on_detach(bool is_owner_shutdown) {
  // A signal handler cannot wait for the final value, so it is saved before the readers are
  // drained. A reader may have seen a later value, and a sum must not decrease, so it is saved
  // again.
  if (is_owner_shutdown) save_final_value();
  drain_readers(is_owner_shutdown);
  if (is_owner_shutdown && variable().behaviour == Behaviour::sum && !variable().delegate)
    save_final_value();
  if (const int added = demand_added_.load(relaxed))
    __atomic_fetch_sub(variable().demand, added, __ATOMIC_RELAXED);
  storage_.close();
}

namespace {

/// A sum of one integer.
class IntegerSum final : public Accumulator {
  auto sampler() {
    return [this](Word &value) { return sample(value); };
  }

 public:
  using Accumulator::Accumulator;

  int read(void *buffer) override { return offset_.read(variable(), api_, sampler(), buffer); }

  int set_running(bool running) override {
    bool changed = false;
    const int code = offset_.set_running(running, sampler(), changed);
    if (changed) update_demand(running);
    return code;
  }

  int replace(const void *written, void *old) override {
    return offset_.replace(variable(), api_, sampler(), written, old);
  }

 private:
  CounterOffset offset_;
};

/// An array or floating-point sum. Unchanged words are not stored, so untouched pages stay
/// unmapped.
class ArraySum final : public Accumulator {
 public:
  ArraySum(const Storage &storage, ToolApi api)
      : Accumulator(storage, api), parts_(sizeof(Part) * storage.count) {}

  int read(void *buffer) override {
    const auto export_value = [&](Elements now) {
      return converter().export_value(
          storage_.count, [now, parts = parts()](int i) { return parts.value(i, now(i)); }, buffer);
    };
    const uint64_t version = lock_.version();
    if (version % 2 == 0) {
      const int code = with_elements(export_value);
      if (code || lock_.version() == version) return code;
    }
    return run_locked(export_value);
  }

  int set_running(bool running) override {
    if (started_.load(acquire) == running) return MPIT_SUCCESS;
    bool changed = false;
    const int code = run_locked([&](Elements now) -> int {
      const Parts parts = this->parts();
      changed = parts.started != running;
      for (int i = 0, count = changed ? storage_.count : 0; i < count; ++i) {
        if (running)
          set(parts.first[i].start, now(i));
        else
          set(parts.first[i].sum, parts.value(i, now(i)));
      }
      started_.store(running, release);
      return MPIT_SUCCESS;
    });
    if (changed) update_demand(running);
    return code;
  }

  int replace(const void *written, void *old) override {
    if (written && !converter().accepts(storage_.count, written)) return MPIT_ERR_INVALID;
    return run_locked([&](Elements now) -> int {
      const auto exchange = [now, written, parts = parts(), converter = converter()](int i) {
        const Word source = now(i);
        const Word before = parts.value(i, source);
        set(parts.first[i].sum, written ? converter.import_value(written, i) : 0);
        if (parts.started) set(parts.first[i].start, source);
        return before;
      };
      if (old) return converter().export_value(storage_.count, exchange, old);
      for (int i = 0, count = storage_.count; i < count; ++i) exchange(i);
      return MPIT_SUCCESS;
    });
  }

 private:
  /// An element is its sum up to the last stop, plus the variable's increase since the last start.
  struct Part {
    Word sum, start;
  };

  /// The state that a loop over the elements keeps in registers.
  struct Parts {
    Part *first;
    Word mask;
    bool started, floating;

    Word value(int i, Word source) const {
      const Word sum = get(first[i].sum);
      if (!started) return sum;
      const Word start = get(first[i].start);
      if (!floating) return (sum + (source - start)) & mask;
      return to_word(from_word<double>(sum) +
                     (from_word<double>(source) - from_word<double>(start)));
    }
  };

  Parts parts() const {
    return {parts_.data<Part>(), get_width_mask(variable()), started_.load(acquire),
            is_floating(variable().storage)};
  }

  static Word get(const Word &word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }

  static void set(Word &word, Word value) {
    if (get(word) != value) __atomic_store_n(&word, value, __ATOMIC_RELEASE);
  }

  /// Runs `action(Elements)` under the lock. A getter runs before the lock is taken, so its result
  /// is stale, and the call is retried, if another writer intervened.
  template <class Action>
  int run_locked(Action &&action) {
    constexpr int retry = -1;
    int code = retry;
    while (code == retry) {
      const uint64_t version = lock_.version();
      code = with_elements([&](Elements now) -> int {
        const SignalSafeLock::Writer writer(lock_);
        return variable().has_callback() && writer.found() != version ? retry : action(now);
      });
    }
    return code;
  }

  Block parts_;
  std::atomic<bool> started_{false};
  SignalSafeLock lock_;
};

class Level : public Accumulator {
 public:
  using Accumulator::Accumulator;

  int read(void *buffer) override { return converter().export_value(current(), buffer); }

 protected:
  /// A level is briefly negative if one thread's subtraction precedes another's addition.
  Word current() {
    Word value = 0;
    sample(value);
    return value > WatermarkState::value_bits ? 0 : value;
  }
};

class Watermark final : public Level {
 public:
  Watermark(const Storage &storage, ToolApi api)
      : Level(storage, api), mark_(storage.variable.behaviour == Behaviour::high_mark) {
    mark_.word = WatermarkState::initial | current();
    mark_.link(level());
  }

  int read(void *buffer) override { return export_value(mark_.word.load(), current(), buffer); }

  int set_running(bool running) override {
    for (Word word = mark_.word.load(); !(word & WatermarkState::started) == running;) {
      const Word now = current();
      // MPI_T restarts a watermark at every start, and MPIT_* only at the first.
      const bool restarts = (word & WatermarkState::initial) || (running && api_ == standard_api);
      const Word value = restarts ? now : mark_.get_extreme(word & WatermarkState::value_bits, now);
      if (!mark_.word.compare_exchange_weak(word,
                                            running ? WatermarkState::started | value : value))
        continue;
      if (running) publish_mark();
      update_demand(running);
      break;
    }
    return MPIT_SUCCESS;
  }

  int replace(const void *written, void *old) override {
    if (written && converter().import_value(written, 0) > WatermarkState::value_bits)
      return MPIT_ERR_INVALID;
    Word word = mark_.word.load();
    Word now = 0;
    Word next = 0;
    do {
      now = current();
      next = written ? converter().import_value(written, 0) : now;
      if (word & WatermarkState::started)
        next = WatermarkState::started | mark_.get_extreme(next, now);
    } while (!mark_.word.compare_exchange_weak(word, next));
    if (word & WatermarkState::started) publish_mark();
    return old ? export_value(word, now, old) : MPIT_SUCCESS;
  }

 private:
  mpit_level &level() const { return *reinterpret_cast<mpit_level *>(storage_.memory()); }

  void publish_mark() {
    with_storage([&](const Storage &) {
      mark_.publish(level());
      return MPIT_SUCCESS;
    });
  }

  /// A provider may have updated the level, and not yet the watermark.
  int export_value(Word word, Word now, void *buffer) const {
    Word value = word & WatermarkState::value_bits;
    if (word & WatermarkState::started) value = mark_.get_extreme(value, now);
    std::memcpy(buffer, &value, sizeof value);
    return MPIT_SUCCESS;
  }

  void on_detach(bool is_owner_shutdown) override {
    Accumulator::on_detach(is_owner_shutdown);
    mark_.unlink(level());
  }

  WatermarkState mark_;
};

/// A handle that the provider's delegate implements.
class Delegated final : public Accumulator {
 public:
  using Accumulator::Accumulator;

  int set_running(bool running) override {
    if (variable().continuous) return Accumulator::set_running(running);
    if (started_.exchange(running) == running) return MPIT_SUCCESS;
    const int code = with_storage(
        [&](const Storage &) { return call(running ? delegate().start : delegate().stop); },
        [] { return MPIT_SUCCESS; });
    if (code == MPIT_SUCCESS) return Accumulator::set_running(running);
    started_.store(!running);
    return code;
  }

  int replace(const void *written, void *old) override {
    return with_storage([&](const Storage &storage) -> int {
      if (written) return delegate().write ? storage.write(api_, written) : MPIT_ERR_NOWRITE;
      if (!old) return delegate().reset ? call(delegate().reset) : MPIT_ERR_NOWRITE;
      Scratch scratch;
      std::byte *value = scratch.allocate(storage.size());
      if (!value) return MPIT_ERR_MEMORY;
      if (const int code = call(delegate().readreset, value)) return code;
      return converter().export_value(storage.count, Elements(variable(), value), old);
    });
  }

 private:
  const mpit_delegate &delegate() const { return *variable().delegate; }

  template <class Callback, class... Arguments>
  int call(Callback *callback, Arguments... arguments) const {
    return call_provider(callback, variable().context, storage_.handle, arguments...);
  }

  std::atomic<bool> started_{false};
};

}  // namespace

std::shared_ptr<Accumulator> make_accumulator(const Storage &storage, ToolApi api) {
  const Variable &variable = storage.variable;
  if (variable.delegate) return std::make_shared<Delegated>(storage, api);
  if (variable.behaviour == Behaviour::current) return std::make_shared<Accumulator>(storage, api);
  if (variable.behaviour == Behaviour::level) return std::make_shared<Level>(storage, api);
  if (variable.behaviour != Behaviour::sum) return std::make_shared<Watermark>(storage, api);
  if (storage.count == 1 && !is_floating(variable.storage))
    return std::make_shared<IntegerSum>(storage, api);
  return std::make_shared<ArraySum>(storage, api);
}

}  // namespace mpit::core
