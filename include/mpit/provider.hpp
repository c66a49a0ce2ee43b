// The provider API for C++17 and later, with or without exceptions:
//
//   mpit::Provider net{"net"};
//   auto limit = net.control("eager_limit", 8192, "Largest eager message, in bytes");
//   auto sends = net.counter("sends", "Messages sent");
//   if (size <= limit.get()) sends.add();
//
// What a Provider returns is a small value that any thread may copy and use, also after the
// provider has gone. A refused declaration returns an inert one, and Provider::error() says why.
#pragma once

#include <mpit/provider.h>

#include <atomic>
#include <initializer_list>
#include <new>
#include <type_traits>

namespace mpit {

/// The MPIT_Datatype of a number.
template <class T>
constexpr MPIT_Datatype datatype_of() {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8 &&
                    (sizeof(T) > 2 || std::is_same_v<T, short> || std::is_same_v<T, unsigned char>),
                "MPIT has no datatype for this");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? MPIT_FLOAT : MPIT_DOUBLE;
  if (sizeof(T) <= 2) return sizeof(T) == 1 ? MPIT_BYTE : MPIT_SHORT;
  if (std::is_signed_v<T>) return sizeof(T) == 4 ? MPIT_INT : MPIT_LONG_LONG;
  return sizeof(T) == 4 ? MPIT_UNSIGNED : MPIT_UNSIGNED_LONG_LONG;
}

/// A number or a bool that tools and the environment may set.
template <class T>
class Control {
 public:
  /// An inert one, which keeps its value.
  explicit Control(T initial = {}) : initial_(initial) {}

  T get() const {
    Stored value = initial_;
    if (value_) __atomic_load(value_, &value, __ATOMIC_RELAXED);
    return static_cast<T>(value);
  }

 private:
  friend class Provider;
  using Stored = std::conditional_t<std::is_same_v<T, bool>, int, T>;

  Stored *value_ = nullptr;
  Stored initial_;
};

/// A count of occurrences, or a sum of amounts.
class Counter {
 public:
  explicit Counter(mpit_counter counter = {}) : counter_(counter) {}

  /// Not for signal handlers.
  void add(uint64_t amount = 1) const { mpit_counter_add(counter_, amount); }

 private:
  mpit_counter counter_;
};

/// A sum of time, which reads the clock only while a tool has started it.
class Timer {
 public:
  /// Adds the time from its construction to its destruction.
  class Scope {
   public:
    explicit Scope(mpit_timer timer) : timer_(timer), begin_(mpit_timer_begin(timer)) {}
    ~Scope() { mpit_timer_end(timer_, begin_); }
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

   private:
    mpit_timer timer_;
    uint64_t begin_;
  };

  explicit Timer(mpit_timer timer = {}) : timer_(timer) {}

  /// Times the rest of a block: `const auto timing = timer.scope();`
  [[nodiscard]] Scope scope() const { return Scope(timer_); }

 private:
  mpit_timer timer_;
};

/// The current use of something, with its watermarks.
class Level {
 public:
  explicit Level(mpit_level *level = nullptr) : level_(level) {}

  /// From any thread.
  void add(int64_t change = 1) const {
    if (level_) mpit_level_add(level_, change);
  }
  void subtract(int64_t change = 1) const { add(-change); }

  /// From one thread at a time, and cheaper.
  void set(uint64_t value) const {
    if (level_) mpit_level_set(level_, value);
  }

 private:
  mpit_level *level_;
};

/// Retires when it is destroyed, so a static one makes its library safe to dlclose. That reads the
/// final values, so whatever its callbacks use must outlive it. It converts to mpit_provider, for
/// all that only the C functions offer.
class Provider {
 public:
  explicit Provider(const char *name) : handle_(mpit_provider_create(name)) {}
  ~Provider() { retire(); }
  Provider(const Provider &) = delete;
  Provider &operator=(const Provider &) = delete;

  operator mpit_provider() const { return handle_; }

  /// The messages about rejected declarations and environment values, or null if there are none.
  const char *error() const {
    const char *reason = nullptr;
    return mpit_provider_error(handle_, &reason) == MPIT_SUCCESS ? nullptr : reason;
  }

  void retire() const { mpit_provider_retire(handle_); }

  /// A declaration to complete and pass to a C function.
  static mpit_variable declaration(const char *name, const char *description, int varclass = 0) {
    mpit_variable variable{};
    variable.struct_size = sizeof variable;
    variable.name = name;
    variable.description = description;
    variable.varclass = varclass;
    return variable;
  }

  /// Describes a category. Returns its index, or -1.
  int category(const char *name, const char *description) const {
    return mpit_publish_category(handle_, name, description);
  }

  /// A control variable, with its legal range unless both ends are 0.
  template <class T>
  Control<T> control(const char *name, T initial, const char *description, double minimum = 0,
                     double maximum = 0) const {
    mpit_variable variable = declaration(name, description);
    variable.datatype =
        std::is_same_v<T, bool> ? MPIT_LOGICAL : datatype_of<typename Control<T>::Stored>();
    variable.minimum = minimum;
    variable.maximum = maximum;
    return keep_control(variable, initial);
  }

  /// A control variable whose value is the index of one of `items`, initially 0.
  Control<int> choice(const char *name, std::initializer_list<const char *> items,
                      const char *description) const {
    mpit_variable variable = declaration(name, description);
    variable.datatype =
        mpit_publish_enum(handle_, name, static_cast<int>(items.size()), items.begin(), nullptr);
    return variable.datatype ? keep_control(variable, 0) : Control<int>();
  }

  /// Counts occurrences.
  Counter counter(const char *name, const char *description) const {
    return Counter(mpit_counter_create(handle_, name, description));
  }

  /// Sums amounts, such as bytes.
  Counter aggregate(const char *name, const char *description) const {
    const auto variable = declaration(name, description, MPIT_PERFVAR_CLASS_EVENT_AGGREGATE);
    return Counter(mpit_publish_counter(handle_, &variable));
  }

  Timer timer(const char *name, const char *description) const {
    return Timer(mpit_timer_create(handle_, name, description));
  }

  /// Publishes NAME, NAME_high and NAME_low.
  Level level(const char *name, const char *description) const {
    mpit_variable variable = declaration(name, description);
    variable.flags = MPIT_PERMANENT;
    auto *level = keep(mpit_level{});
    variable.address = level;
    return Level(level && mpit_publish_level(handle_, &variable) >= 0 ? level : nullptr);
  }

  /// Publishes a number that the library keeps anyway, as a MPIT_PERFVAR_CLASS_*. Returns its
  /// index, or -1.
  template <class T>
  int expose(const char *name, int varclass, const T *number, const char *description) const {
    return expose(name, varclass, datatype_of<T>(), number, description);
  }

  template <class T>
  int expose(const char *name, int varclass, const std::atomic<T> *number,
             const char *description) const {
    static_assert(sizeof *number == sizeof(T) && std::atomic<T>::is_always_lock_free);
    return expose(name, varclass, datatype_of<T>(), number, description);
  }

  /// Publishes the number that `get()` returns. The copy of `get` is never destroyed.
  template <class Get>
  int compute(const char *name, int varclass, Get get, const char *description) const {
    using T = std::decay_t<decltype(get())>;
    mpit_variable variable = declaration(name, description, varclass);
    variable.datatype = datatype_of<T>();
    variable.context = keep(static_cast<Get &&>(get));
    variable.get = [](void *context, void *, void *value) -> int {
      *static_cast<T *>(value) = (*static_cast<Get *>(context))();
      return MPIT_SUCCESS;
    };
    return variable.context ? mpit_publish_perfvar(handle_, &variable) : -1;
  }

 private:
  template <class T>
  T *keep(T value) const {
    static_assert(alignof(T) <= alignof(max_align_t));
    void *memory = mpit_provider_allocate(handle_, sizeof(T));
    return memory ? new (memory) T(static_cast<T &&>(value)) : nullptr;
  }

  template <class T>
  Control<T> keep_control(mpit_variable &variable, T initial) const {
    Control<T> control(initial);
    auto *value = keep(control.initial_);
    variable.address = value;
    variable.flags = MPIT_PERMANENT | MPIT_FROM_ENVIRONMENT;
    if (value && mpit_publish_controlvar(handle_, &variable) >= 0) control.value_ = value;
    return control;
  }

  int expose(const char *name, int varclass, MPIT_Datatype datatype, const void *address,
             const char *description) const {
    mpit_variable variable = declaration(name, description, varclass);
    variable.datatype = datatype;
    variable.address = const_cast<void *>(address);  // a performance variable is only read
    return mpit_publish_perfvar(handle_, &variable);
  }

  mpit_provider handle_;
};

}  // namespace mpit
