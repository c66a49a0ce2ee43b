// Every function of the MPIT and provider APIs, with each argument invalid in turn, in every phase.
#include <mpit/backend.h>

#include <climits>
#include <list>
#include <memory>
#include <set>
#include <sstream>

#include "support.hpp"

namespace {

/// Any argument.
struct Value {
  template <class T>
  Value(T value) {
    if constexpr (std::is_pointer_v<T>)
      bits = reinterpret_cast<uintptr_t>(value);
    else
      bits = static_cast<uint64_t>(value);
  }

  template <class T>
  T as() const {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<T>(bits);
    else
      return static_cast<T>(bits);
  }

  uint64_t bits;
};

using Values = std::vector<Value>;

struct Argument {
  Value valid;
  std::vector<std::pair<Value, int>> invalid_values{};

  Argument with_invalid(int code, const Values &values) const {
    Argument more = *this;
    for (const Value value : values) more.invalid_values.emplace_back(value, code);
    return more;
  }
};

struct Function {
  std::string name;
  std::function<int(const Values &)> call;
  std::vector<Argument> arguments;
};

/// The memory that calls may write to. A failed call leaves all of it unchanged.
struct Memory {
  std::array<u64, 8> output{1, 1, 1, 1, 1, 1, 1, 1};
  std::array<int, 2> lengths{8, -1};
  std::array<uint64_t, 64> handles{};
  u64 sum = 0;
  int limit = 5;
  mpit_level level{};
  std::array<int, MPIT_MPI_RESOURCE_TYPE_COUNT> watchers{};
};

/// A process state with a valid value, and invalid values of every kind, for each argument.
class MisuseFixture {
 public:
  MisuseFixture() {
    OK(mpit_backend_init());
    create_stale_handles();
    mpit_event_create(owner_, &event_, "event", comm_type, "int a, int b", nullptr);
    const std::array names{"a", "b"};
    enumeration_ = mpit_publish_enum(owner_, "e", 2, names.data(), nullptr);
    control_ =
        owner_.controlvar(Declaration("limit").at(&memory_.limit).with(&mpit_variable::maximum, 9));
    counter_ =
        owner_.perfvar(Declaration("sum", counter_class).in(comm_type, offsetof(Memory, sum)));
    bound_control_ = owner_.controlvar(Declaration("bound").in(comm_type, offsetof(Memory, sum)));
    OK(MPIT_Category_get_index(owner_.name.c_str(), &category_));
    live_ = create_object(&memory_);
    OK(MPIT_Event_listen(
        event_.index, live_, 0, [](MPIT_Event_instance, void *) {}, nullptr, &listener_));
    control_handle_ = ControlHandle(control_).handle;
    OK(MPIT_Perfvar_session_create(&perfvar_.session));
    OK(MPIT_Perfvar_handle_allocate(perfvar_.session, counter_, live_, &perfvar_.handle));
    OK(perfvar_.start());
    memory_.sum += 4;
    OK(MPIT_Perfvar_session_create(&other_.session));
    OK(MPIT_Perfvar_handle_allocate(other_.session, counter_, live_, &other_.handle));
    OK(MPIT_Finalize_watch([](void *) {}, nullptr, &watch_));
    OK(mpit_backend_session_create(&backend_session_, identity_codes.data()));
    OK(mpit_backend_cvar_alloc(control_, nullptr, &backend_control_, memory_.lengths.data(),
                               identity_codes.data()));
    memory_.lengths[0] = 8;
    retired_.retire();
  }

  ~MisuseFixture() {
    for (const auto resource : {live_, freed_, window_}) destroy_object(resource);
    while (MPIT_Finalize() == MPIT_SUCCESS) {
    }
    MPIT_Tool_detach(reinterpret_cast<MPIT_Tool *>(memory_.output.data()));
    mpit_backend_finalize();
  }

  MisuseFixture(const MisuseFixture &) = delete;
  MisuseFixture &operator=(const MisuseFixture &) = delete;

  /// The state that a failed call must not change.
  std::string state() const {
    std::string bytes(reinterpret_cast<const char *>(&memory_), sizeof memory_);
    std::array<int, 4> facts{};
    u64 value = 0;
    MPIT_Category_get_info(category_, nullptr, nullptr, nullptr, nullptr, &facts[0], &facts[1],
                           &facts[2]);
    MPIT_Resource_get_state(live_, &facts[3]);
    for (const int fact : facts) bytes += ' ' + std::to_string(fact);
    for (const int size : registry_size()) bytes += ' ' + std::to_string(size);
    bytes += ' ' + std::to_string(MPIT_Controlvar_read(control_handle_, &value));
    bytes += ' ' + std::to_string(perfvar_.read(&value));
    return bytes + ' ' + std::to_string(value);
  }

  std::vector<Function> tool_functions();
  std::vector<Function> provider_functions();

 private:
  /// Handles that have been freed, and whose slots the live ones will reuse.
  void create_stale_handles() {
    u64 *value = &memory_.sum;
    OK(MPIT_Init());
    stale_control_ = ControlHandle(owner_.controlvar(Declaration("old").at(value))).handle;
    OK(MPIT_Perfvar_session_create(&stale_.session));
    OK(MPIT_Perfvar_handle_allocate(stale_.session, owner_.perfvar(Declaration("old").at(value)), 0,
                                    &stale_.handle));
    OK(MPIT_Finalize_watch([](void *) {}, nullptr, &stale_watch_));
    OK(MPIT_Finalize());
    OK(MPIT_Init());
    destroyed_ = create_object(&memory_);
    OK(destroy_object(destroyed_));
    window_ = create_object(&memory_, MPIT_MPI_RESOURCE_TYPE_WINDOW);
    freed_ = create_object(&memory_);
    OK(mpit_object_report(freed_, MPIT_RESOURCE_FREED));
  }

  /// Values that are not a handle of the kind of `valid`.
  Values list_invalid_handles(Value valid, const Values &more = {}) const {
    Values all{0,
               -1,
               2,
               0xdeadbeefULL,
               &memory_,
               valid.bits ^ 1ULL << 21,
               valid.bits + (1ULL << 40),
               control_handle_,
               perfvar_.session,
               perfvar_.handle,
               watch_,
               listener_,
               live_,
               backend_control_,
               backend_session_,
               stale_control_,
               stale_.session,
               stale_.handle,
               stale_watch_};
    std::erase_if(all, [&](Value value) { return value.bits == valid.bits; });
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }

  /// The same argument, passed by address.
  Argument pointer_to(const Argument &argument, int code_for_null = MPIT_ERR_INVALID) {
    const auto cell = [&](Value value) {
      const auto used = memory_.handles.begin() + cells_used_;
      auto found = std::find(memory_.handles.begin(), used, value.bits);
      if (found == used) memory_.handles.at(cells_used_++) = value.bits;
      return Value(&*found);
    };
    Argument pointer{cell(argument.valid)};
    for (const auto &[value, code] : argument.invalid_values)
      pointer.invalid_values.emplace_back(cell(value), code);
    return pointer.with_invalid(code_for_null, {0});
  }

  Argument declaration(const Declaration &valid,
                       const std::vector<std::pair<Declaration, int>> &more);

  Memory memory_;
  size_t cells_used_ = 0;
  std::list<Declaration> declarations_;
  mpit_event event_{};
  MPIT_Event_listener listener_{};
  const Library owner_, fresh_, retired_;
  const std::string control_name_ = owner_.full("limit"), counter_name_ = owner_.full("sum");
  const std::string event_name_ = owner_.full("event"), element_name_ = "b";
  const std::string long_text_ = std::string(70000, 'x');
  int control_ = 0, bound_control_ = 0, counter_ = 0, category_ = 0;
  MPIT_Datatype enumeration_ = MPIT_DATATYPE_NULL;
  MPIT_MPI_Resource live_ = 0, freed_ = 0, destroyed_ = 0, window_ = 0;
  MPIT_Controlvar_handle control_handle_{}, stale_control_{};
  PerfvarHandle perfvar_{}, other_{}, stale_{};
  MPIT_Watch watch_{}, stale_watch_{};
  uint64_t backend_session_ = 0, backend_control_ = 0;
};

template <class Result, class... Parameters>
Result call_with(Result (*function)(Parameters...), const Values &values) {
  REQUIRE(values.size() == sizeof...(Parameters));
  return [&]<size_t... i>(std::index_sequence<i...>) {
    return function(values[i].as<Parameters>()...);
  }(std::index_sequence_for<Parameters...>{});
}

/// A function whose `result` becomes a code through the expression `code`.
#define CHECKED(function, code, ...)                                        \
  Function {                                                                \
    #function,                                                              \
        [](const Values &values) -> int {                                   \
          [[maybe_unused]] const auto result = call_with(function, values); \
          return code;                                                      \
        },                                                                  \
    {                                                                       \
      __VA_ARGS__                                                           \
    }                                                                       \
  }
#define CODED(function, ...) CHECKED(function, result, __VA_ARGS__)
#define PUBLISHING(function, failed, ...) \
  CHECKED(function, (failed) ? get_recorded_code(values[0]) : MPIT_SUCCESS, __VA_ARGS__)

int get_recorded_code(Value provider) {
  const char *reason = "";
  const int code = mpit_provider_error(provider.as<mpit_provider>(), &reason);
  return code && *reason ? code : -1;
}

constexpr int invalid = MPIT_ERR_INVALID;

Values list_out_of_range(int count) { return {-1, INT_MIN, INT_MAX, count}; }

void ignore() {}

std::vector<Function> MisuseFixture::tool_functions() {
  const auto size = registry_size();
  const Argument any{memory_.output.data()};
  const Argument out = any.with_invalid(invalid, {0});
  const Argument null{0};
  const Argument length =
      Argument{memory_.lengths.data()}.with_invalid(invalid, {&memory_.lengths[1]});
  const Argument callback = Argument{ignore}.with_invalid(invalid, {0});
  const auto name = [](const std::string &valid) {
    return Argument{valid.c_str()}
        .with_invalid(invalid, {0})
        .with_invalid(MPIT_ERR_INVALIDNAME, {"", "p1.", "\xff"});
  };
  const auto index = [&](int valid, int kind, int code = MPIT_ERR_INVALIDINDEX) {
    return Argument{valid}.with_invalid(code, list_out_of_range(size[kind]));
  };

  const Argument datatype = Argument{enumeration_}.with_invalid(
      MPIT_ERR_INVALIDDATATYPE,
      {0, -1, INT_MIN, INT_MAX, MPIT_UNSIGNED_LONG_LONG + 1, enumeration_ + 1});
  const Argument enumeration = datatype.with_invalid(MPIT_ERR_PREDEFINED, {MPIT_INT});
  const Argument type = Argument{comm_type}
                            .with_invalid(invalid, list_out_of_range(MPIT_MPI_RESOURCE_TYPE_COUNT))
                            .with_invalid(invalid, {0});
  const Argument issued =
      Argument{live_}.with_invalid(MPIT_ERR_INVALIDRESOURCE, list_invalid_handles(live_));
  const Argument alive = issued.with_invalid(MPIT_ERR_INVALIDRESOURCE, {destroyed_, window_});
  const Argument resource = alive.with_invalid(MPIT_ERR_INVALIDRESOURCE, {freed_});
  const Argument watch =
      Argument{watch_}.with_invalid(MPIT_ERR_INVALIDHANDLE, list_invalid_handles(watch_));
  const Argument control = Argument{control_handle_}.with_invalid(
      MPIT_ERR_INVALIDHANDLE, list_invalid_handles(control_handle_, {1}));
  const Argument session = Argument{perfvar_.session}.with_invalid(
      MPIT_ERR_INVALIDSESSION, list_invalid_handles(perfvar_.session, {1}));
  const Argument its_session = session.with_invalid(MPIT_ERR_INVALIDHANDLE, {other_.session});
  const Argument handles = Argument{perfvar_.handle}.with_invalid(
      MPIT_ERR_INVALIDHANDLE, list_invalid_handles(perfvar_.handle, {other_.handle}));
  const Argument handle = handles.with_invalid(MPIT_ERR_INVALIDHANDLE, {MPIT_PERFVAR_ALL_HANDLES});
  const Argument category = index(category_, MPIT_KIND_CATEGORY, MPIT_ERR_INVALIDCATEGORY);
  const Argument len = Argument{2}.with_invalid(invalid, {-1, INT_MIN});

  MPIT_Controlvar_attributes of_control{};
  MPIT_Perfvar_attributes of_counter{};
  MPIT_Controlvar_get_info(control_, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                           nullptr, &of_control);
  MPIT_Perfvar_get_info(counter_, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                        nullptr, nullptr, &of_counter);
  const auto attributes = [](int valid, int other) {
    return Argument{valid}.with_invalid(invalid,
                                        {0, -1, INT_MAX, INT_MIN, other, valid + 0x100000});
  };
  OK(owner_.own_objects());

  int event_count = 0, source_count = 0;
  OK(MPIT_Event_get_num(&event_count));
  OK(MPIT_Source_get_num(&source_count));
  const Argument event =
      Argument{event_.index}.with_invalid(MPIT_ERR_INVALIDINDEX, list_out_of_range(event_count));
  const Argument source =
      Argument{0}.with_invalid(MPIT_ERR_INVALIDINDEX, list_out_of_range(source_count));
  const Argument safety =
      Argument{0}.with_invalid(invalid, list_out_of_range(MPIT_REQUIRE_ASYNC_SIGNAL_SAFE + 1));
  const Argument listener =
      Argument{listener_}.with_invalid(MPIT_ERR_INVALIDHANDLE, list_invalid_handles(listener_));

  return {
      CODED(MPIT_Init),
      CODED(MPIT_Finalize),
      CODED(MPIT_Error_string, Argument{0}.with_invalid(invalid, list_out_of_range(MPIT_ERR_COUNT)),
            any, length),
      CODED(MPIT_Datatype_get_class, datatype, out),
      CODED(MPIT_Datatype_get_size, datatype, out),
      CODED(MPIT_Datatype_enum_get_info, enumeration, any, any, length),
      CODED(MPIT_Datatype_enum_get_item, enumeration,
            Argument{1}.with_invalid(MPIT_ERR_INVALIDITEM, list_out_of_range(2)), any, length),
      CODED(MPIT_Get_resource, pointer_to(alive, MPIT_ERR_INVALIDRESOURCE), type, out),
      CODED(MPIT_Resource_get_type, issued, out),
      CODED(MPIT_Resource_get_state, issued, out),
      CODED(MPIT_Resource_watch, type, callback, null, out),
      CODED(MPIT_Finalize_watch, callback, null, out),
      CODED(MPIT_Perfvar_watch, callback, null, out),
      CODED(MPIT_Watch_free, pointer_to(watch)),
      CODED(MPIT_Controlvar_get_num, out),
      CODED(MPIT_Controlvar_get_info, index(control_, MPIT_KIND_CONTROLVAR), any, length, any, any,
            any, any, length, any, any),
      CODED(MPIT_Controlvar_attr_get_scope, attributes(of_control, of_counter), out),
      CODED(MPIT_Controlvar_get_index, name(control_name_), out),
      CODED(MPIT_Controlvar_handle_allocate, index(bound_control_, MPIT_KIND_CONTROLVAR), resource,
            out),
      CODED(MPIT_Controlvar_handle_get_count, control, out),
      CODED(MPIT_Controlvar_handle_free, pointer_to(control)),
      CODED(MPIT_Controlvar_read, control, out),
      CODED(MPIT_Controlvar_write, control,
            pointer_to(Argument{1}.with_invalid(invalid, {-1, 10}))),
      CODED(MPIT_Perfvar_get_num, out),
      CODED(MPIT_Perfvar_get_info, index(counter_, MPIT_KIND_PERFVAR), any, length, any, any, any,
            any, any, length, any, any),
      CODED(MPIT_Perfvar_attr_get_readonly, attributes(of_counter, of_control), out),
      CODED(MPIT_Perfvar_attr_get_continuous, attributes(of_counter, of_control), out),
      CODED(MPIT_Perfvar_get_index, name(counter_name_), out),
      CODED(MPIT_Perfvar_session_create, out),
      CODED(MPIT_Perfvar_session_free, pointer_to(session)),
      CODED(MPIT_Perfvar_handle_allocate, session, index(counter_, MPIT_KIND_PERFVAR), resource,
            out),
      CODED(MPIT_Perfvar_handle_get_count, its_session, handle, out),
      CODED(MPIT_Perfvar_handle_free, its_session, pointer_to(handle)),
      CODED(MPIT_Perfvar_start, its_session, handles),
      CODED(MPIT_Perfvar_stop, its_session, handles),
      CODED(MPIT_Perfvar_reset, its_session, handles),
      CODED(MPIT_Perfvar_reset, session, Argument{MPIT_PERFVAR_ALL_HANDLES}),
      CODED(MPIT_Perfvar_read, its_session, handle, out),
      CODED(MPIT_Perfvar_write, its_session, handle, out),
      CODED(MPIT_Perfvar_readreset, its_session, handle, out),
      CODED(MPIT_Tool_attach, out),
      CODED(MPIT_Event_get_num, out),
      CODED(MPIT_Event_get_info, event, any, length, any, any, any, any, length, any),
      CODED(MPIT_Event_get_index, name(event_name_), out),
      CODED(MPIT_Event_element_get_info, event,
            Argument{1}.with_invalid(MPIT_ERR_INVALIDINDEX, list_out_of_range(2)), any, length, any,
            any),
      CODED(MPIT_Event_element_get_index, event, name(element_name_), out),
      CODED(MPIT_Event_listen, event, resource, safety, callback, null, out),
      CODED(MPIT_Event_listener_set_dropped_callback, listener, null),
      CODED(MPIT_Event_listener_free, pointer_to(listener), null, null),
      CODED(MPIT_Source_get_num, out),
      CODED(MPIT_Source_get_info, source, any, length, any, length, any, any, any),
      CODED(MPIT_Source_get_timestamp, source, out),
      CODED(MPIT_Category_get_events, category, len, out),
      CODED(MPIT_Category_get_num_events, category, out),
      CODED(MPIT_Category_get_num, out),
      CODED(MPIT_Category_get_info, index(category_, MPIT_KIND_CATEGORY), any, length, any, length,
            any, any, any),
      CODED(MPIT_Category_get_index, name(owner_.name), out),
      CODED(MPIT_Category_get_controlvars, category, len, out),
      CODED(MPIT_Category_get_perfvars, category, len, out),
      CODED(MPIT_Category_get_categories, category, len, out),
      CODED(MPIT_Category_get_contents, category, len, out, out),
  };
}

/// With the invalid members that any declaration can have, and `more`.
Argument MisuseFixture::declaration(const Declaration &valid,
                                    const std::vector<std::pair<Declaration, int>> &more) {
  using V = mpit_variable;
  Argument argument = Argument{&declarations_.emplace_back(valid)}.with_invalid(invalid, {0});
  const auto add_invalid = [&](int code, auto member, auto... values) {
    (argument.invalid_values.emplace_back(&declarations_.emplace_back(valid).with(member, values),
                                          code),
     ...);
  };
  add_invalid(invalid, &V::struct_size, 0, 20, SIZE_MAX);
  add_invalid(MPIT_ERR_INVALIDNAME, &V::name, nullptr, "", "a..b", "a.", long_text_.c_str());
  add_invalid(invalid, &V::description, long_text_.c_str());
  add_invalid(invalid, &V::count, INT_MIN, INT_MAX, MPIT_COUNT_VARIES);
  add_invalid(invalid, &V::verbosity, -1, 256);
  add_invalid(invalid, &V::bind, -1, MPIT_MPI_RESOURCE_TYPE_COUNT);
  add_invalid(invalid, &V::flags, 1U << 31);
  add_invalid(invalid, &V::offset, 1, SIZE_MAX - 7);
  add_invalid(invalid, &V::stride, 3, SIZE_MAX - 7);
  static constexpr mpit_delegate incomplete{sizeof incomplete, {}, {}, {}, {}, {}, {}, {}, {}};
  add_invalid(invalid, &V::delegate, &incomplete);
  for (const auto &[invalid_values, code] : more)
    argument.invalid_values.emplace_back(&declarations_.emplace_back(invalid_values), code);
  return argument;
}

std::vector<Function> MisuseFixture::provider_functions() {
  using V = mpit_variable;
  const auto size = registry_size();
  const mpit_provider valid = fresh_;
  const Argument any_provider = Argument{valid}.with_invalid(invalid, list_invalid_handles(valid));
  const Argument provider = any_provider.with_invalid(invalid, {mpit_provider{retired_}});
  const Argument null{0};
  const Argument callback = Argument{ignore}.with_invalid(invalid, {0});
  const Argument any_name =
      Argument{"x"}.with_invalid(MPIT_ERR_INVALIDNAME, {0, ".x", long_text_.c_str()});
  const Argument name = any_name.with_invalid(MPIT_ERR_INVALIDNAME, {""});
  const Argument description = null.with_invalid(invalid, {long_text_.c_str()});
  const Argument type = Argument{comm_type}
                            .with_invalid(invalid, list_out_of_range(MPIT_MPI_RESOURCE_TYPE_COUNT))
                            .with_invalid(invalid, {0});
  const Argument object = Argument{&memory_}.with_invalid(invalid, {0});
  const auto plain = [&](int varclass = 0) { return Declaration("x", varclass).at(&memory_.sum); };
  static constexpr std::array<const char *, 6> items{"a", "b", "b", "", "c", nullptr};
  const auto item_names =
      Argument{items.data()}
          .with_invalid(invalid, {0})
          .with_invalid(MPIT_ERR_INVALIDNAME, {&items[1], &items[2], &items[4]});

  return {
      CHECKED(mpit_provider_create, result ? MPIT_SUCCESS : MPIT_ERR_INVALIDNAME,
              any_name.with_invalid(MPIT_ERR_INVALIDNAME, {"MPIT"})),
      CODED(mpit_provider_error, any_provider, null),
      CODED(mpit_provider_retire, any_provider),
      CODED(mpit_provider_on_refresh, provider, callback, null),
      CODED(mpit_provider_on_init, provider,
            Argument{+[](void *) { return 0; }}.with_invalid(invalid, {0}), null),
      CODED(mpit_provider_set_environment_prefixes, provider,
            Argument{"A_,B_"}.with_invalid(invalid, {0})),
      CHECKED(mpit_provider_allocate, result ? MPIT_SUCCESS : get_recorded_code(values[0]),
              provider,
              Argument{8}.with_invalid(invalid, {0}).with_invalid(MPIT_ERR_MEMORY, {SIZE_MAX})),
      PUBLISHING(mpit_publish_controlvar, result == -1, provider,
                 declaration(plain(),
                             {{Declaration("x"), invalid},
                              {plain().typed(-5), MPIT_ERR_INVALIDDATATYPE},
                              {plain().typed(MPIT_CHAR).with(&V::count, 0), invalid},
                              {plain().with(&V::scope, 99), invalid},
                              {plain().with(&V::minimum, 1), invalid},
                              {plain().flagged(MPIT_IN_TICKS), invalid},
                              {plain().flagged(MPIT_INTERVAL), invalid},
                              {plain().flagged(MPIT_ANY_INT), invalid},
                              {plain().in(comm_type, 0).flagged(MPIT_FROM_ENVIRONMENT), invalid}})),
      PUBLISHING(mpit_publish_perfvar, result == -1, provider,
                 declaration(plain(), {{Declaration("x"), invalid},
                                       {plain(-1), invalid},
                                       {plain(256), invalid},
                                       {plain(MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK), invalid},
                                       {plain().typed(MPIT_INT).flagged(MPIT_IN_TICKS),
                                        MPIT_ERR_INVALIDDATATYPE}})),
      PUBLISHING(mpit_publish_level, result == -1, provider,
                 declaration(Declaration("x").at(&memory_.level),
                             {{Declaration("x"), invalid}, {plain().typed(MPIT_INT), invalid}})),
      PUBLISHING(mpit_publish_counter, !result.cell, provider,
                 declaration(Declaration("x"),
                             {{plain(), invalid},
                              {Declaration("x").typed(MPIT_INT), invalid},
                              {Declaration("x").with(&V::count, 1 << 18), MPIT_ERR_MEMORY}})),
      PUBLISHING(mpit_publish_enum, !result, provider, name,
                 Argument{2}.with_invalid(invalid, list_out_of_range(0)), item_names, null),
      PUBLISHING(mpit_counter_create, !result.cell, provider, name, description),
      PUBLISHING(mpit_timer_create, !result.ticks.cell, provider, name, description),
      PUBLISHING(mpit_control_create, !result.value, provider, name, null, description),
      PUBLISHING(mpit_publish_category, result == -1, provider, any_name, description),
      CODED(
          mpit_category_add, provider,
          Argument{category_}.with_invalid(MPIT_ERR_INVALIDCATEGORY,
                                           list_out_of_range(size[MPIT_KIND_CATEGORY])),
          Argument{MPIT_KIND_PERFVAR}.with_invalid(invalid, list_out_of_range(MPIT_KIND_EVENT + 1)),
          Argument{0}.with_invalid(MPIT_ERR_INVALIDINDEX,
                                   list_out_of_range(size[MPIT_KIND_PERFVAR]))),
      CODED(mpit_own_objects, provider, callback, null, Argument{memory_.watchers.data()}),
      CHECKED(mpit_object_identify, result ? destroy_object(result) : invalid, type, object),
      CHECKED(mpit_object_create,
              result ? result : destroy_object(*values[2].as<MPIT_MPI_Resource *>()), type, object,
              Argument{memory_.output.data()}.with_invalid(invalid, {0})),
      CODED(mpit_object_report,
            Argument{live_}
                .with_invalid(MPIT_ERR_INVALIDRESOURCE, list_invalid_handles(live_, {destroyed_}))
                .with_invalid(invalid, {freed_}),
            Argument{MPIT_RESOURCE_FREED}.with_invalid(
                invalid, list_out_of_range(MPIT_RESOURCE_DESTROYED + 1))),
  };
}

/// Functions without a result or without parameters, which have their own test case.
constexpr std::array without_codes{"mpit_counter_add_first", "mpit_level_passed",
                                   "mpit_report_finalize", "mpit_seconds_per_tick"};

/// Their valid arguments exist only in a callback, or keep MPIT initialised; see the last tests.
constexpr std::array tested_in_context{"MPIT_Event_read", "MPIT_Event_copy",
                                       "MPIT_Event_get_timestamp", "MPIT_Event_get_source",
                                       "MPIT_Tool_detach"};

using Table = std::vector<Function> (MisuseFixture::*)();

Values get_valid_values(const Function &function) {
  Values values;
  for (const Argument &argument : function.arguments) values.push_back(argument.valid);
  return values;
}

void finalize() { OK(MPIT_Finalize()); }

void check_invalid_arguments(const Function &function) {
  CAPTURE(function.name);
  for (size_t position = 0; position < function.arguments.size(); ++position) {
    for (const auto &[value, code] : function.arguments[position].invalid_values) {
      CAPTURE(position, value.bits);
      Values values = get_valid_values(function);
      values[position] = value;
      CHECK(function.call(values) == code);
    }
  }
  CHECK(function.call(get_valid_values(function)) == MPIT_SUCCESS);
}

/// A provider stores only its first error code, so each of its calls gets a new fixture.
void misuse_each_argument(Table table, size_t row, bool initialised) {
  const bool shared = table == &MisuseFixture::tool_functions;
  std::unique_ptr<MisuseFixture> fixture;
  Function function;
  const auto set_up = [&] {
    fixture.reset();
    fixture = std::make_unique<MisuseFixture>();
    function = (*fixture.*table)()[row];
    if (!initialised) finalize();
  };
  set_up();
  CAPTURE(function.name);
  for (size_t position = 0; position < function.arguments.size(); ++position) {
    for (size_t fault = 0; fault < function.arguments[position].invalid_values.size(); ++fault) {
      CAPTURE(position, fault);
      const auto [value, code] = function.arguments[position].invalid_values[fault];
      Values values = get_valid_values(function);
      values[position] = value;
      const std::string before = fixture->state();
      CHECK(function.call(values) == code);
      CHECK((fixture->state() == before));
      if (!shared) set_up();
    }
  }
  CHECK(function.call(get_valid_values(function)) == MPIT_SUCCESS);
}

size_t count_rows(Table table) { return (MisuseFixture().*table)().size(); }

std::string run_command(const std::string &command) {
  std::string text;
  FILE *pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  for (int c = 0; pipe && (c = fgetc(pipe)) != EOF;) text += static_cast<char>(c);
  REQUIRE((pipe && pclose(pipe) == 0));
  return text;
}

}  // namespace

TEST_CASE("the misuse tables list every exported function, and each MPIT function has its twin") {
  std::set<std::string> listed(without_codes.begin(), without_codes.end());
  MisuseFixture fixture;
  for (const Function &function : fixture.provider_functions()) listed.insert(function.name);
  for (const std::string name : tested_in_context) listed.insert({name, "P" + name});
  for (const Function &function : fixture.tool_functions())
    listed.insert({function.name, "P" + function.name});

  // test/standard covers the provider's event functions and the backend, through MPI_T_*.
  const std::string events = run_command("cat '" EVENTS_HEADER "'");
  std::set<std::string> exported;
  std::istringstream symbols(run_command("nm --dynamic --defined-only '" LIBRARY_PATH "'"));
  for (std::string address, kind, symbol; symbols >> address >> kind >> symbol;) {
    const std::string name = symbol.substr(0, symbol.find('@'));
    if ((kind == "T" || kind == "W") && !name.starts_with("mpit_backend_") &&
        !contains(events, " " + name + "("))
      exported.insert(name);
  }
  CHECK(exported == listed);
}

TEST_CASE("a tool's invalid argument returns its code and changes nothing") {
  const size_t rows = count_rows(&MisuseFixture::tool_functions);
  for (size_t row = 0; row < rows; ++row)
    misuse_each_argument(&MisuseFixture::tool_functions, row, true);
}

TEST_CASE(
    "a provider's invalid argument returns its code and changes nothing, with or without a tool") {
  const size_t rows = count_rows(&MisuseFixture::provider_functions);
  const bool initialised = GENERATE(true, false);
  for (size_t row = 0; row < rows; ++row)
    misuse_each_argument(&MisuseFixture::provider_functions, row, initialised);
}

TEST_CASE("MPIT_ERR_NOTINITIALIZED takes precedence over invalid arguments") {
  MisuseFixture fixture;
  const std::vector<Function> functions = fixture.tool_functions();
  finalize();
  const std::string before = fixture.state();
  for (const Function &function : functions) {
    if (std::set<std::string>{"MPIT_Init", "MPIT_Tool_attach", "MPIT_Error_string"}.contains(
            function.name))
      continue;
    CAPTURE(function.name);
    CHECK(function.call(get_valid_values(function)) == MPIT_ERR_NOTINITIALIZED);
    CHECK(function.call(Values(function.arguments.size(), 0)) == MPIT_ERR_NOTINITIALIZED);
    CHECK((fixture.state() == before));
  }
}

TEST_CASE("the session is checked before the handle") {
  const Tool tool;
  u64 value = 0;
  CHECK(PerfvarHandle{}.read(&value) == MPIT_ERR_INVALIDSESSION);
  CHECK(PerfvarHandle{}.free() == MPIT_ERR_INVALIDSESSION);
}

TEST_CASE("the functions without a return code accept inert and invalid arguments") {
  const Library library;
  const Tool tool;
  const auto sends = library.counter("sends", "");
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(library.find_perfvar("sends"));
  sends.add();
  mpit_counter_add(mpit_counter_element(mpit_counter{}, 7), 5);
  mpit_counter_add_first(mpit_counter{UINT32_MAX}, 5);
  mpit_timer_end(mpit_timer{}, mpit_timer_begin(mpit_timer{}));
  mpit_level_passed(nullptr, 5);
  mpit_report_finalize();
  CHECK(perfvar_handle.value() == 1);
  const double tick = mpit_seconds_per_tick();
  CHECK((tick > 0 && tick == mpit_seconds_per_tick()));
}

TEST_CASE("an event instance is valid only during its callback") {
  mpit_event event{};
  const Library library;
  const Tool tool;
  mpit_event_create(library, &event, "event", 0, "int a, int b", nullptr);
  const auto on_event = [](MPIT_Event_instance current, void *last) {
    auto &previous = *static_cast<MPIT_Event_instance *>(last);
    u64 output = 0;
    const Argument instance = Argument{current}.with_invalid(
        MPIT_ERR_INVALIDHANDLE, {0, -1, 1, &output, std::exchange(previous, current)});
    const Argument element = Argument{1}.with_invalid(MPIT_ERR_INVALIDINDEX, list_out_of_range(2));
    const Argument out = Argument{&output}.with_invalid(invalid, {0});
    for (const Function &function :
         {CODED(MPIT_Event_read, instance, element, out), CODED(MPIT_Event_copy, instance, out),
          CODED(MPIT_Event_get_timestamp, instance, out),
          CODED(MPIT_Event_get_source, instance, out)})
      check_invalid_arguments(function);
  };
  MPIT_Event_instance last{};
  MPIT_Event_listener listener{};
  OK(MPIT_Event_listen(event.index, 0, MPIT_REQUIRE_NONE, on_event, &last, &listener));
  std::array data{1, 2};
  for (int i = 0; i < 2; ++i) mpit_raise(event.index, 0, MPIT_REQUIRE_NONE, data.data());
  REQUIRE(last);
  CHECK(MPIT_Event_copy(last, data.data()) == MPIT_ERR_INVALIDHANDLE);
}

TEST_CASE("only its own handle detaches a tool") {
  MPIT_Tool tool{}, stale{}, null{};
  OK(MPIT_Tool_attach(&tool));
  stale = tool;
  OK(MPIT_Tool_detach(&tool));
  CHECK(tool == MPIT_TOOL_NULL);
  CHECK(MPIT_Tool_detach(&stale) == MPIT_ERR_NOTINITIALIZED);

  OK(MPIT_Tool_attach(&tool));
  MPIT_Perfvar_session session{};
  OK(MPIT_Perfvar_session_create(&session));
  OK(MPIT_Init());
  OK(MPIT_Finalize());
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  OK(MPIT_Perfvar_reset(session, MPIT_PERFVAR_ALL_HANDLES));
  check_invalid_arguments(CODED(
      MPIT_Tool_detach, Argument{&tool}
                            .with_invalid(invalid, {0})
                            .with_invalid(MPIT_ERR_INVALIDHANDLE, {&stale, &null, &session})));
  CHECK(MPIT_Perfvar_session_free(&session) == MPIT_ERR_NOTINITIALIZED);
}
