// Every MPI_T function, with each argument invalid in turn and in every phase. Each call must
// return its error code and write nothing.
#include <climits>
#include <cstring>
#include <fstream>
#include <set>
#include <tuple>

#include "tool.hpp"

namespace {

// A parameter's valid value, and its invalid ones with the code for each.
template <class T>
struct Argument {
  Argument(T valid_value, std::vector<std::pair<T, int>> invalid_values = {})
      : valid(valid_value), invalid_values(std::move(invalid_values)) {}
  T valid;
  std::vector<std::pair<T, int>> invalid_values;
};

// One of each kind of handle.
struct Handles {
  MPI_T_pvar_session session;
  MPI_T_pvar_handle pvar;
  MPI_T_cvar_handle cvar;
  MPI_T_event_registration registration;

  static Handles allocate(Tool &tool) {
    Handles made{};
    OK(MPI_T_pvar_session_create(&tool.session));
    made = {tool.session, tool.pvar("subject.calls", MPI_T_PVAR_CLASS_COUNTER),
            tool.cvar("subject.limit"), nullptr};
    OK(MPI_T_event_handle_alloc(subject.bare.index, nullptr, MPI_INFO_NULL, &made.registration));
    return made;
  }

  void free() const {
    Handles copy = *this;
    OK(MPI_T_pvar_session_free(&copy.session));
    OK(MPI_T_cvar_handle_free(&copy.cvar));
    OK(MPI_T_event_handle_free(registration, nullptr, nullptr));
  }
};

// Everything that the calls could write to.
struct Outputs {
  char text[64];
  int number, length, negative;
  Count value[8];
  MPI_Count ticks;
  MPI_Datatype types[8];
  MPI_Aint offsets[8];
  MPI_T_enum enumeration;
  MPI_T_source_order order;
  MPI_Info info;
  Handles made, live, invalid_values[16];
};

class Table {
 public:
  Table() {
    Tool tool;
    stale_.push_back(Handles::allocate(tool));
  }

  // Runs with MPI_T initialised, inside a callback.
  void prepare(Tool &tool, MPI_T_event_instance instance, MPI_T_event_instance old_instance) {
    stale_.push_back(Handles::allocate(tool));
    stale_.back().free();
    other_ = Handles::allocate(tool);  // It recycles what has just been freed.
    live_ = Handles::allocate(tool);
    instance_ = instance;
    old_instance_ = old_instance;
    colors_ = VariableInfo::from_cvar("subject.color").enumeration;
    cvar_ = Tool::find_index(MPI_T_cvar_get_index, "subject.per_comm");
    pvar_ = Tool::find_pvar_index("subject.per_comm", MPI_T_PVAR_CLASS_GENERIC);
    category_ = Tool::find_index(MPI_T_category_get_index, "subject");
  }

  void run(bool initialised);

  std::set<std::string> covered;

 private:
  template <class... Parameters>
  void row(const char *name, int (*function)(Parameters...),
           std::type_identity_t<Argument<Parameters>>... arguments) {
    INFO(name);
    covered.insert(name);
    const std::tuple<Parameters...> valid{arguments.valid...};
    if (!initialised_) return is_rejected(function, valid, MPI_T_ERR_NOT_INITIALIZED);
    [&]<size_t... position>(std::index_sequence<position...>) {
      (vary<position>(function, valid, arguments), ...);
    }(std::index_sequence_for<Parameters...>());
    reset_outputs();
    CHECK(std::apply(function, valid) == MPI_SUCCESS);
    if (out_.info != MPI_INFO_NULL) MPI_Info_free(&out_.info);
  }

  template <size_t position, class Function, class Tuple, class T>
  void vary(Function function, Tuple values, const Argument<T> &argument) {
    for (int variant = 0; const auto &[value, code] : argument.invalid_values) {
      INFO("argument " << position << ", bad value " << variant++);
      std::get<position>(values) = value;
      is_rejected(function, values, code);
    }
  }

  template <class Function, class Tuple>
  void is_rejected(Function function, const Tuple &values, int code) {
    reset_outputs();
    const std::string before(reinterpret_cast<const char *>(&out_), sizeof out_);
    CHECK(std::apply(function, values) == code);
    CHECK(before.compare(0, sizeof out_, reinterpret_cast<const char *>(&out_), sizeof out_) == 0);
  }

  void reset_outputs() {
    std::memset(out_.text, '#', sizeof out_.text);
    out_.number = -5;
    out_.length = 8;
    out_.negative = -1;
    out_.value[0] = 50;
    out_.info = MPI_INFO_NULL;
    out_.live = live_;
  }

  // Null, arbitrary, of another kind, freed, and from before a finalization.
  template <class T>
  Argument<T> handle(T valid, int code, T Handles::*kind = nullptr) {
    Argument<T> argument(valid);
    const auto own = reinterpret_cast<uintptr_t>(valid);
    for (const uintptr_t bits :
         {uintptr_t{0}, uintptr_t{1} << 30, ~uintptr_t{1}, own + (uintptr_t{1} << 40),
          reinterpret_cast<uintptr_t>(this), reinterpret_cast<uintptr_t>(live_.session),
          reinterpret_cast<uintptr_t>(live_.pvar), reinterpret_cast<uintptr_t>(live_.cvar),
          reinterpret_cast<uintptr_t>(live_.registration)})
      if (bits != own) argument.invalid_values.emplace_back(reinterpret_cast<T>(bits), code);
    if (kind)
      for (const Handles &stale : stale_) argument.invalid_values.emplace_back(stale.*kind, code);
    return argument;
  }

  // The same through a pointer, as the functions that free take it.
  template <class T>
  Argument<T *> in_place(const Argument<T> &handles, T Handles::*kind) {
    Argument<T *> argument = required(&(out_.live.*kind));
    for (Handles *address = out_.invalid_values;
         const auto &[value, code] : handles.invalid_values) {
      address->*kind = value;
      argument.invalid_values.emplace_back(&(address++->*kind), code);
    }
    return argument;
  }

  template <class T>
  static Argument<T *> required(T *valid) {
    return {valid, {{nullptr, MPI_T_ERR_INVALID}}};
  }

  static Argument<int> index(int valid) {
    constexpr int code = MPI_T_ERR_INVALID_INDEX;
    return {valid, {{-1, code}, {INT_MIN, code}, {1 << 20, code}, {INT_MAX, code}}};
  }

  Argument<const char *> name(const char *valid) {
    constexpr int code = MPI_T_ERR_INVALID_NAME;
    return {valid,
            {{nullptr, MPI_T_ERR_INVALID}, {"", code}, {"none", code}, {huge_.c_str(), code}}};
  }

  bool initialised_ = false;
  Outputs out_{};
  Handles live_{}, other_{};
  std::vector<Handles> stale_;
  MPI_T_event_instance instance_{}, old_instance_{};
  MPI_T_enum colors_{};
  int cvar_ = 0, pvar_ = 0, category_ = 0;
  std::string huge_ = std::string(1 << 20, 'x');
};

void ignore_event(MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety, void *) {}

#define ROW(function, ...) row(#function, MPI_T_##function, __VA_ARGS__)

void Table::run(bool initialised) {
  initialised_ = initialised;
  constexpr int invalid = MPI_T_ERR_INVALID, invalid_handle = MPI_T_ERR_INVALID_HANDLE;
  MPI_Comm world = MPI_COMM_WORLD, no_comm = MPI_COMM_NULL;
  char *text = out_.text;
  int *number = &out_.number;
  const auto result = required(number);
  const Argument<int *> length(&out_.length, {{&out_.negative, invalid}});
  const Argument<void *> object(&world, {{nullptr, invalid}, {&no_comm, invalid}});
  const auto buffer = required<void>(out_.value);
  const auto input = required<const void>(out_.value);
  const Argument<int> capacity(8, {{-1, invalid}, {INT_MIN, invalid}});
  const auto indices = required(reinterpret_cast<int *>(out_.value));

  const auto enumeration = handle(colors_, invalid_handle);
  ROW(enum_get_info, enumeration, number, text, length);
  ROW(enum_get_item, enumeration, index(2), number, text, length);

  const auto cvar = handle(live_.cvar, invalid_handle, &Handles::cvar);
  ROW(cvar_get_num, result);
  ROW(cvar_get_index, name("subject.limit"), result);
  ROW(cvar_get_info, index(cvar_), text, length, number, out_.types, &out_.enumeration, text,
      length, number, number);
  ROW(cvar_handle_alloc, index(cvar_), object, required(&out_.made.cvar), number);
  ROW(cvar_read, cvar, buffer);
  ROW(cvar_write, cvar, input);
  ROW(cvar_handle_free, in_place(cvar, &Handles::cvar));

  const auto session = handle(live_.session, MPI_T_ERR_INVALID_SESSION, &Handles::session);
  auto any_pvar = handle(live_.pvar, invalid_handle, &Handles::pvar);
  any_pvar.invalid_values.emplace_back(other_.pvar, invalid_handle);
  auto pvar = any_pvar;
  pvar.invalid_values.emplace_back(MPI_T_PVAR_ALL_HANDLES, invalid_handle);
  ROW(pvar_get_num, result);
  ROW(pvar_get_index, name("subject.calls"),
      {MPI_T_PVAR_CLASS_COUNTER, {{-1, MPI_T_ERR_INVALID_NAME}, {INT_MAX, MPI_T_ERR_INVALID_NAME}}},
      result);
  ROW(pvar_get_info, index(pvar_), text, length, number, number, out_.types, &out_.enumeration,
      text, length, number, number, number, number);
  ROW(pvar_session_create, required(&out_.made.session));
  ROW(pvar_handle_alloc, session, index(pvar_), object, required(&out_.made.pvar), number);
  ROW(pvar_start, session, any_pvar);
  ROW(pvar_stop, session, any_pvar);
  ROW(pvar_reset, session, any_pvar);
  ROW(pvar_read, session, pvar, buffer);
  ROW(pvar_write, session, pvar, input);
  ROW(pvar_readreset, session, pvar, buffer);
  ROW(pvar_handle_free, session, in_place(pvar, &Handles::pvar));
  ROW(pvar_session_free, in_place(session, &Handles::session));

  ROW(category_get_num, result);
  ROW(category_changed, result);
  ROW(category_get_index, name("subject"), result);
  ROW(category_get_info, index(category_), text, length, text, length, number, number, number);
  ROW(category_get_num_events, index(category_), result);
  ROW(category_get_cvars, index(category_), capacity, indices);
  ROW(category_get_pvars, index(category_), capacity, indices);
  ROW(category_get_events, index(category_), capacity, indices);
  ROW(category_get_categories, index(category_), capacity, indices);

  ROW(source_get_num, result);
  ROW(source_get_info, index(0), text, length, text, length, &out_.order, &out_.ticks, &out_.ticks,
      &out_.info);
  ROW(source_get_timestamp, index(0), required(&out_.ticks));

  const auto registration = handle(live_.registration, invalid_handle, &Handles::registration);
  Argument<MPI_Info> info(MPI_INFO_NULL);
#ifndef TINYMPI_H  // Whether an info handle is checked is up to the MPI library.
  info.invalid_values.emplace_back((MPI_Info)0x7654321, invalid);
#endif
  const Argument<MPI_T_cb_safety> safety(MPI_T_CB_REQUIRE_NONE);
  ROW(event_get_num, result);
  ROW(event_get_index, name("subject.tick"), result);
  ROW(event_get_info, index(subject.tick.index), text, length, number, out_.types, out_.offsets,
      length, &out_.enumeration, &out_.info, text, length, number);
  ROW(event_handle_alloc, index(subject.bound.index), object, info,
      required(&out_.made.registration));
  ROW(event_register_callback, registration, safety, info, nullptr, ignore_event);
  ROW(event_set_dropped_handler, registration, nullptr);
  ROW(event_handle_set_info, registration, info);
  ROW(event_handle_get_info, registration, required(&out_.info));
  ROW(event_callback_set_info, registration, safety, info);
  ROW(event_callback_get_info, registration, safety, required(&out_.info));
  if (initialised) {
    // No C++ enum holds these levels, so they are passed as C would.
    const auto callback_set_info =
        reinterpret_cast<int (*)(MPI_T_event_registration, int, MPI_Info)>(
            reinterpret_cast<void (*)()>(MPI_T_event_callback_set_info));
    for (const int level : {-1, 4, INT_MAX})
      CHECK(callback_set_info(live_.registration, level, MPI_INFO_NULL) == invalid);
  }
  ROW(event_handle_free, registration, nullptr, nullptr);

  auto instance = handle(instance_, invalid_handle);
  instance.invalid_values.emplace_back(old_instance_, invalid_handle);
  ROW(event_read, instance, index(2), buffer);
  ROW(event_copy, instance, buffer);
  ROW(event_get_timestamp, instance, required(&out_.ticks));
  ROW(event_get_source, instance, result);

  if (initialised)
    ROW(init_thread, {MPI_THREAD_SINGLE, {{-1, invalid}, {INT_MAX, invalid}}}, result);
  row("finalize", MPI_T_finalize);
}

std::set<std::string> declared_functions() {
  const std::string start = "MPIT_T_DECLARE(";
  std::set<std::string> names;
  for (const char *header :
       {PUBLIC_HEADERS "/mpit/mpi_t.h", PUBLIC_HEADERS "/mpit/mpi_t_events.h"}) {
    std::ifstream file(header);
    for (std::string line; std::getline(file, line);)
      if (line.starts_with(start))
        names.insert(line.substr(start.size(), line.find(',') - start.size()));
  }
  return names;
}

}  // namespace

TEST_CASE("every function rejects every invalid argument, and changes nothing") {
  Table table;
  table.run(false);
  {
    Tool tool;
    Listener listener("subject.tick");
    MPI_T_event_instance old_instance{};
    listener.action = [&](MPI_T_event_instance instance) {
      if (listener.received.size() == 1) {
        old_instance = instance;
        return;
      }
      table.prepare(tool, instance, old_instance);
      table.run(true);
    };
    raise_tick(1, MPIT_REQUIRE_NONE);
    raise_tick(2, MPIT_REQUIRE_NONE);
  }
  table.run(false);
  CHECK(table.covered == declared_functions());
}
