// The standard's rules for initialisation, strings, variables and categories (MPI 5.0, 16.3).
#include <algorithm>
#include <array>
#include <cstring>
#include <set>

#include "tool.hpp"

namespace {

bool is_one_of(MPI_Datatype type, std::initializer_list<MPI_Datatype> types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

bool suits_class(const VariableInfo &v) {
  const bool whole =
      is_one_of(v.datatype, {MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG});
  if (v.varclass == MPI_T_PVAR_CLASS_GENERIC) return true;
  if (v.varclass == MPI_T_PVAR_CLASS_STATE) return v.datatype == MPI_INT;
  if (v.varclass == MPI_T_PVAR_CLASS_PERCENTAGE) return v.datatype == MPI_DOUBLE;
  return whole || (v.varclass != MPI_T_PVAR_CLASS_COUNTER && v.datatype == MPI_DOUBLE);
}

void check_common(const VariableInfo &v) {
  CHECK(v.name[0] != '\0');
  CHECK(is_one_of(v.datatype, {MPI_INT, MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG,
                               MPI_COUNT, MPI_CHAR, MPI_DOUBLE}));
  CHECK((v.verbosity >= MPI_T_VERBOSITY_USER_BASIC && v.verbosity <= MPI_T_VERBOSITY_MPIDEV_ALL));
  if (v.enumeration == MPI_T_ENUM_NULL) return;
  CHECK(v.datatype == MPI_INT);
  const Names names = Tool::items(v.enumeration);
  CHECK(!names.empty());
  CHECK(std::set(names.begin(), names.end()).size() == names.size());
}

int number(int (*get_num)(int *)) {
  int num = -1;
  OK(get_num(&num));
  return num;
}

}  // namespace

TEST_CASE("initialisation nests by count, and may begin again") {
  int provided = -1, num = 0;
  for (const int level :
       {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE}) {
    OK(MPI_T_init_thread(level, &provided));
    CHECK(provided == level);
    OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    OK(MPI_T_finalize());
    OK(MPI_T_cvar_get_num(&num));
    OK(MPI_T_finalize());
    CHECK(MPI_T_cvar_get_num(&num) == MPI_T_ERR_NOT_INITIALIZED);
    CHECK(MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
  }
}

TEST_CASE_METHOD(Tool, "the two APIs have separate initialisation counts, and the same indices") {
  int index = -1;
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  OK(MPIT_Init());
  OK(MPIT_Controlvar_get_index("subject.label", &index));
  OK(MPIT_Finalize());
  CHECK(index == find_index(MPI_T_cvar_get_index, "subject.label"));
  CHECK(read(pvar("subject.calls", MPI_T_PVAR_CLASS_COUNTER)) == 0);
}

TEST_CASE_METHOD(Tool, "strings follow the convention") {
  const int index = find_index(MPI_T_cvar_get_index, "subject.limit");
  std::string buffer(20, '#');
  const auto get = [&](char *name, int *length) {
    OK(MPI_T_cvar_get_info(index, name, length, nullptr, nullptr, nullptr, nullptr, nullptr,
                           nullptr, nullptr));
  };
  struct Row {
    int given, returned;
    const char *text;
  };
  for (const Row row : {Row{20, 14, "subject.limit"}, Row{14, 14, "subject.limit"},
                        Row{13, 13, "subject.limi"}, Row{1, 1, ""}}) {
    buffer.assign(20, '#');
    int length = row.given;
    get(buffer.data(), &length);
    CHECK(length == row.returned);
    CHECK(buffer == (std::string(row.text) + '\0').append(20 - row.returned, '#'));
  }

  buffer.assign(20, '#');
  int none = 0, uninitialised = -77;
  get(buffer.data(), &none);
  get(nullptr, &uninitialised);
  get(buffer.data(), nullptr);
  CHECK(none == 14);
  CHECK(uninitialised == 14);
  CHECK(buffer == std::string(20, '#'));

  int length = 20;
  OK(MPI_T_cvar_get_info(find_index(MPI_T_cvar_get_index, "subject.color"), nullptr, nullptr,
                         nullptr, nullptr, nullptr, buffer.data(), &length, nullptr, nullptr));
  CHECK(length == 1);
  CHECK(buffer[0] == '\0');
}

TEST_CASE_METHOD(Tool, "every index has a description, and each name maps to its index") {
  for (int i = 0, num = number(MPI_T_cvar_get_num); i < num; i++) {
    const auto v = VariableInfo::from_cvar(i);
    INFO(v.name);
    check_common(v);
    CHECK(find_index(MPI_T_cvar_get_index, v.name) == i);
  }
  for (int i = 0, num = number(MPI_T_pvar_get_num); i < num; i++) {
    const auto v = VariableInfo::from_pvar(i);
    INFO(v.name);
    check_common(v);
    CHECK(suits_class(v));
    CHECK(find_pvar_index(v.name, v.varclass) == i);
  }
  char name[256];
  for (int i = 0, num = number(MPI_T_event_get_num); i < num; i++) {
    int length = sizeof name;
    OK(MPI_T_event_get_info(i, name, &length, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                            nullptr, nullptr, nullptr));
    CHECK(find_index(MPI_T_event_get_index, name) == i);
  }
  for (int i = 0, num = number(MPI_T_category_get_num); i < num; i++) {
    int length = sizeof name, cvars = -1, pvars = -1, categories = -1, events = -1;
    OK(MPI_T_category_get_info(i, name, &length, nullptr, nullptr, &cvars, &pvars, &categories));
    OK(MPI_T_category_get_num_events(i, &events));
    CHECK(find_index(MPI_T_category_get_index, name) == i);
    CHECK(std::ssize(members(MPI_T_category_get_cvars, name)) == cvars);
    CHECK(std::ssize(members(MPI_T_category_get_pvars, name)) == pvars);
    CHECK(std::ssize(members(MPI_T_category_get_events, name)) == events);
    CHECK(std::ssize(members(MPI_T_category_get_categories, name)) == categories);
  }
}

TEST_CASE_METHOD(Tool, "no two enumerations have one name") {
  std::set<MPI_T_enum> enumerations;
  for (int i = 0, num = number(MPI_T_cvar_get_num); i < num; i++)
    enumerations.insert(VariableInfo::from_cvar(i).enumeration);
  for (int i = 0, num = number(MPI_T_pvar_get_num); i < num; i++)
    enumerations.insert(VariableInfo::from_pvar(i).enumeration);
  for (int i = 0, num = number(MPI_T_event_get_num); i < num; i++) {
    MPI_T_enum fields = MPI_T_ENUM_NULL;
    OK(MPI_T_event_get_info(i, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &fields,
                            nullptr, nullptr, nullptr, nullptr));
    enumerations.insert(fields);
  }
  enumerations.erase(MPI_T_ENUM_NULL);
  REQUIRE(enumerations.size() > 1);

  std::set<std::string> names{""};
  for (MPI_T_enum enumeration : enumerations) {
    char name[256];
    int length = sizeof name;
    OK(MPI_T_enum_get_info(enumeration, nullptr, name, &length));
    CHECK(names.insert(name).second);
  }
}

TEST_CASE("the return codes are distinct, and lie between success and the last code") {
  const std::initializer_list<int> codes = {
      MPI_T_ERR_MEMORY,         MPI_T_ERR_NOT_INITIALIZED,   MPI_T_ERR_CANNOT_INIT,
      MPI_T_ERR_NOT_SUPPORTED,  MPI_T_ERR_INVALID,           MPI_T_ERR_INVALID_INDEX,
      MPI_T_ERR_INVALID_NAME,   MPI_T_ERR_INVALID_HANDLE,    MPI_T_ERR_INVALID_SESSION,
      MPI_T_ERR_OUT_OF_HANDLES, MPI_T_ERR_OUT_OF_SESSIONS,   MPI_T_ERR_CVAR_SET_NOT_NOW,
      MPI_T_ERR_CVAR_SET_NEVER, MPI_T_ERR_PVAR_NO_STARTSTOP, MPI_T_ERR_PVAR_NO_WRITE,
      MPI_T_ERR_PVAR_NO_ATOMIC,
#ifdef MPI_T_ERR_NOT_ACCESSIBLE  // MPICH 4.0 has events, but not this.
      MPI_T_ERR_NOT_ACCESSIBLE,
#endif
  };
  CHECK(std::set(codes).size() == codes.size());
  CHECK(std::min(codes) > MPI_SUCCESS);
  CHECK(std::max(codes) <= MPI_ERR_LASTCODE);
}

TEST_CASE_METHOD(Tool, "a control variable shows its properties in the standard's constants") {
  const auto limit = VariableInfo::from_cvar("subject.limit");
  CHECK(limit.verbosity == MPI_T_VERBOSITY_TUNER_DETAIL);
  CHECK(limit.datatype == MPI_INT);
  CHECK(limit.enumeration == MPI_T_ENUM_NULL);
  CHECK(limit.bind == MPI_T_BIND_NO_OBJECT);
  CHECK(std::string(limit.desc) == "A number up to 100");
  CHECK(VariableInfo::from_cvar("subject.per_comm").bind == MPI_T_BIND_MPI_COMM);

  const int same = subject.constant;
  for (const auto &[name, scope] : {std::pair<std::string, int>{"constant", MPI_T_SCOPE_CONSTANT},
                                    {"readonly", MPI_T_SCOPE_READONLY},
                                    {"local", MPI_T_SCOPE_LOCAL},
                                    {"group", MPI_T_SCOPE_GROUP},
                                    {"group_eq", MPI_T_SCOPE_GROUP_EQ},
                                    {"all", MPI_T_SCOPE_ALL},
                                    {"all_eq", MPI_T_SCOPE_ALL_EQ}}) {
    const bool fixed = scope == MPI_T_SCOPE_CONSTANT || scope == MPI_T_SCOPE_READONLY;
    CHECK(VariableInfo::from_cvar("subject.scope." + name).scope == scope);
    CHECK(MPI_T_cvar_write(cvar("subject.scope." + name), &same) ==
          (fixed ? int{MPI_T_ERR_CVAR_SET_NEVER} : int{MPI_SUCCESS}));
  }
}

TEST_CASE_METHOD(Tool, "every type of binding has its constant") {
  const Ints bindings = {MPI_T_BIND_MPI_COMM,    MPI_T_BIND_MPI_DATATYPE, MPI_T_BIND_MPI_ERRHANDLER,
                         MPI_T_BIND_MPI_FILE,    MPI_T_BIND_MPI_GROUP,    MPI_T_BIND_MPI_OP,
                         MPI_T_BIND_MPI_REQUEST, MPI_T_BIND_MPI_WIN,      MPI_T_BIND_MPI_MESSAGE,
                         MPI_T_BIND_MPI_INFO,    MPI_T_BIND_MPI_INFO + 1};
  for (int type = MPIT_BIND_MPI_COMMUNICATOR; type < MPIT_MPI_RESOURCE_TYPE_COUNT; type++) {
    const std::string name = "binding" + std::to_string(type);
    mpit_variable variable{};
    variable.struct_size = sizeof variable;
    variable.name = name.c_str();
    variable.bind = type;
    variable.get = [](void *, void *, void *) -> int { return MPIT_SUCCESS; };
    CHECK(VariableInfo::from_pvar(mpit_publish_perfvar(subject.provider, &variable)).bind ==
          bindings[type - 1]);
  }
}

TEST_CASE_METHOD(Tool, "a write takes effect, or returns the cause") {
  MPI_T_cvar_handle handle = cvar("subject.limit");
  CHECK(count == 1);
  const int legal = 55, other = 56, illegal = 101;
  OK(MPI_T_cvar_write(handle, &legal));
  CHECK(subject.limit == legal);
  CHECK(MPI_T_cvar_write(handle, &illegal) == MPI_T_ERR_INVALID);
  subject.refusal = MPIT_ERR_SETNOTNOW;
  CHECK(MPI_T_cvar_write(handle, &other) == MPI_T_ERR_CVAR_SET_NOT_NOW);
  subject.refusal = MPIT_ERR_SETNEVER;
  CHECK(MPI_T_cvar_write(handle, &other) == MPI_T_ERR_CVAR_SET_NEVER);
  subject.refusal = MPIT_SUCCESS;
  CHECK(read(handle) == legal);
  OK(MPI_T_cvar_handle_free(&handle));
  CHECK(handle == MPI_T_CVAR_HANDLE_NULL);
}

TEST_CASE_METHOD(Tool, "a string's count holds any value and its terminator") {
  MPI_T_cvar_handle handle = cvar("subject.label");
  CHECK(count == 16);
  CHECK(VariableInfo::from_cvar("subject.label").datatype == MPI_CHAR);
  OK(MPI_T_cvar_write(handle, "fifteen letters"));
  CHECK(MPI_T_cvar_write(handle, "a string that is too long") == MPI_T_ERR_INVALID);
  CHECK(std::string(read<std::array<char, 16>>(handle).data()) == "fifteen letters");
}

TEST_CASE_METHOD(Tool, "a type that the standard lacks is shown as a wider one") {
  CHECK(VariableInfo::from_cvar("subject.small").datatype == MPI_INT);
  MPI_T_cvar_handle handle = cvar("subject.small");
  CHECK(read(handle) == -3);
  const int too_wide = 70000;
  CHECK(MPI_T_cvar_write(handle, &too_wide) == MPI_T_ERR_INVALID);
}

TEST_CASE_METHOD(Tool, "an enumeration pairs names with the provider's values") {
  MPI_T_enum colors = VariableInfo::from_cvar("subject.color").enumeration;
  char name[32];
  int length = sizeof name;
  OK(MPI_T_enum_get_info(colors, nullptr, name, &length));
  CHECK(std::string(name) == "subject.colors");
  Ints values;
  CHECK(items(colors, &values) == Names{"red", "green", "blue"});
  CHECK(values == Ints{10, 20, 40});

  MPI_T_cvar_handle handle = cvar("subject.color");
  const int blue = 40, position = 2;
  OK(MPI_T_cvar_write(handle, &blue));
  CHECK(MPI_T_cvar_write(handle, &position) == MPI_T_ERR_INVALID);
  CHECK(read(handle) == blue);
  CHECK(read<int>(pvar("subject.state", MPI_T_PVAR_CLASS_STATE)) == blue);
}

TEST_CASE_METHOD(Tool, "a bound variable needs a live object, and others ignore theirs") {
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  CHECK(read(cvar("subject.per_comm", &comm)) == 7);
  MPI_T_pvar_handle handle = pvar("subject.per_comm", MPI_T_PVAR_CLASS_GENERIC, &comm);
  MPI_Comm stale = comm;
  OK(MPI_Comm_free(&comm));
  CHECK(read<int>(handle) == 7);

  const int index = find_pvar_index("subject.per_comm", MPI_T_PVAR_CLASS_GENERIC);
  for (MPI_Comm *object : {&stale, &comm, static_cast<MPI_Comm *>(nullptr)})
    CHECK(MPI_T_pvar_handle_alloc(session, index, object, &handle, &count) == MPI_T_ERR_INVALID);
  CHECK(read(cvar("subject.scope.local", reinterpret_cast<void *>(1))) == 42);
}

TEST_CASE("the type-checked resource functions agree with MPIT_Get_resource") {
  OK(MPIT_Init());
  const MPI_Comm world = MPI_COMM_WORLD, none = MPI_COMM_NULL;
  MPIT_MPI_Resource general = 0, checked = 0, twin = 0;
  OK(MPIT_Get_resource(&world, MPIT_MPI_RESOURCE_TYPE_COMMUNICATOR, &general));
  OK(MPIT_MPI_Resource_communicator(&world, &checked));
  OK(PMPIT_MPI_Resource_communicator(&world, &twin));
  CHECK(checked == general);
  CHECK(twin == general);
  CHECK(MPIT_MPI_Resource_communicator(&none, &checked) == MPIT_ERR_INVALIDRESOURCE);
  OK(MPIT_Finalize());
}

TEST_CASE_METHOD(Tool, "a performance variable is found by its name and class together") {
  int index = -1;
  CHECK(MPI_T_pvar_get_index("subject.calls", MPI_T_PVAR_CLASS_TIMER, &index) ==
        MPI_T_ERR_INVALID_NAME);
  const auto calls =
      VariableInfo::from_pvar(find_pvar_index("subject.calls", MPI_T_PVAR_CLASS_COUNTER));
  CHECK(Ints{calls.readonly, calls.continuous, calls.atomic} == Ints{0, 0, 1});
  const auto fixed =
      VariableInfo::from_pvar(find_pvar_index("subject.lifetime", MPI_T_PVAR_CLASS_COUNTER));
  CHECK(Ints{fixed.readonly, fixed.continuous} == Ints{1, 1});
}

TEST_CASE_METHOD(Tool, "sums start at 0, and change only while started") {
  MPI_T_pvar_handle bytes = pvar("subject.bytes", MPI_T_PVAR_CLASS_AGGREGATE);
  CHECK(count == 3);
  MPI_T_pvar_handle seconds = started("subject.seconds", MPI_T_PVAR_CLASS_TIMER);
  using Three = std::array<Count, 3>;
  subject.bytes[1] += 100;
  CHECK(read<Three>(bytes) == Three{});
  OK(MPI_T_pvar_start(session, bytes));
  subject.bytes[1] += 5;
  subject.seconds += 1.5;
  OK(MPI_T_pvar_stop(session, bytes));
  subject.bytes[2] += 9;
  CHECK(read<Three>(bytes) == Three{0, 5, 0});
  CHECK(read<double>(seconds) == 1.5);

  Three values{1, 2, 3};
  OK(MPI_T_pvar_write(session, bytes, values.data()));
  values = {};
  OK(MPI_T_pvar_readreset(session, bytes, values.data()));
  CHECK(values == Three{1, 2, 3});
  CHECK(read<Three>(bytes) == Three{});
}

TEST_CASE_METHOD(Tool, "levels, sizes and percentages show the current value") {
  subject.share = 0.25;
  mpit_level_set(&subject.queue, 4);
  CHECK(read<double>(pvar("subject.share", MPI_T_PVAR_CLASS_PERCENTAGE)) == 0.25);
  CHECK(read<unsigned>(pvar("subject.size", MPI_T_PVAR_CLASS_SIZE)) == 42);
  CHECK(read(pvar("subject.queue", MPI_T_PVAR_CLASS_LEVEL)) == 4);
}

TEST_CASE_METHOD(Tool, "a level is never negative, though a subtraction may precede its addition") {
  mpit_level_set(&subject.queue, 0);
  MPI_T_pvar_handle level = pvar("subject.queue", MPI_T_PVAR_CLASS_LEVEL);
  MPI_T_pvar_handle high = started("subject.queue_high", MPI_T_PVAR_CLASS_HIGHWATERMARK);
  mpit_level_add(&subject.queue, -1);
  CHECK(read(level) == 0);
  CHECK(read(high) == 0);
  mpit_level_add(&subject.queue, 3);
  CHECK(read(level) == 2);
}

TEST_CASE_METHOD(Tool, "watermarks begin at the level when started or reset") {
  mpit_level_set(&subject.queue, 90);
  mpit_level_set(&subject.queue, 5);
  MPI_T_pvar_handle high = started("subject.queue_high", MPI_T_PVAR_CLASS_HIGHWATERMARK);
  MPI_T_pvar_handle low = started("subject.queue_low", MPI_T_PVAR_CLASS_LOWWATERMARK);
  CHECK(read(high) == 5);
  for (const uint64_t level : {9, 2, 6}) mpit_level_set(&subject.queue, level);
  CHECK(read(high) == 9);
  CHECK(read(low) == 2);
  OK(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES));
  CHECK(read(high) == 6);
  CHECK(read(low) == 6);

  OK(MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES));
  for (const uint64_t level : {1, 20, 8}) mpit_level_set(&subject.queue, level);
  OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
  CHECK(read(high) == 8);
  CHECK(read(low) == 8);
}

TEST_CASE_METHOD(Tool, "sessions do not influence each other") {
  Tool other;
  MPI_T_pvar_handle first = started("subject.calls", MPI_T_PVAR_CLASS_COUNTER);
  subject.calls += 3;
  MPI_T_pvar_handle second = other.started("subject.calls", MPI_T_PVAR_CLASS_COUNTER);
  subject.calls += 2;
  OK(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES));
  CHECK(read(first) == 0);
  OK(MPI_T_pvar_handle_free(session, &first));
  OK(MPI_T_pvar_session_free(&session));
  CHECK(first == MPI_T_PVAR_HANDLE_NULL);
  CHECK(session == MPI_T_PVAR_SESSION_NULL);
  CHECK(other.read(second) == 2);
}

TEST_CASE_METHOD(
    Tool, "a continuous, read-only variable is an error by itself, and skipped by ALL_HANDLES") {
  OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
  MPI_T_pvar_handle lifetime = pvar("subject.lifetime", MPI_T_PVAR_CLASS_COUNTER);
  MPI_T_pvar_handle calls = pvar("subject.calls", MPI_T_PVAR_CLASS_COUNTER);
  Count value = 0;
  CHECK(MPI_T_pvar_start(session, lifetime) == MPI_T_ERR_PVAR_NO_STARTSTOP);
  CHECK(MPI_T_pvar_stop(session, lifetime) == MPI_T_ERR_PVAR_NO_STARTSTOP);
  CHECK(MPI_T_pvar_write(session, lifetime, &value) == MPI_T_ERR_PVAR_NO_WRITE);
  CHECK(MPI_T_pvar_reset(session, lifetime) == MPI_T_ERR_PVAR_NO_WRITE);

  for (const auto change : {MPI_T_pvar_start, MPI_T_pvar_start, MPI_T_pvar_stop, MPI_T_pvar_stop}) {
    OK(change(session, MPI_T_PVAR_ALL_HANDLES));
    subject.calls++;
    subject.lifetime++;
  }
  CHECK(read(calls) == 2);
  OK(MPI_T_pvar_reset(session, MPI_T_PVAR_ALL_HANDLES));
  CHECK(read(calls) == 0);
  CHECK(MPI_T_pvar_readreset(session, lifetime, &value) == MPI_T_ERR_PVAR_NO_WRITE);
  CHECK(value == 4);
  CHECK(read(lifetime) == 4);
}

TEST_CASE_METHOD(Tool, "a retired provider's variable keeps its index and returns an error") {
  int value = 3;
  mpit_provider plugin = mpit_provider_create("plugin");
  mpit_variable variable{};
  variable.struct_size = sizeof variable;
  variable.name = "value";
  variable.datatype = MPIT_INT;
  variable.address = &value;
  const int index = mpit_publish_controlvar(plugin, &variable);
  MPI_T_cvar_handle handle = cvar("plugin.value");
  MPI_T_pvar_handle measured = MPI_T_PVAR_HANDLE_NULL;
  const int measure = mpit_publish_perfvar(plugin, &variable);
  OK(MPI_T_pvar_handle_alloc(session, measure, nullptr, &measured, &count));
  mpit_provider_retire(plugin);
  value = 4;
  CHECK(read<int>(measured) == 3);
  CHECK(MPI_T_pvar_handle_alloc(session, measure, nullptr, &measured, &count) ==
        MPI_T_ERR_INVALID_INDEX);
  CHECK(std::string(VariableInfo::from_cvar(index).name) == "plugin.value");
  CHECK(MPI_T_cvar_read(handle, &value) == MPI_T_ERR_INVALID_INDEX);
}

TEST_CASE_METHOD(Tool,
                 "a category returns at most len members, and leaves the other entries unchanged") {
  const int scopes = find_index(MPI_T_category_get_index, "subject.scope");
  const Ints all = members(MPI_T_category_get_cvars, "subject.scope");
  REQUIRE(all.size() == 7);
  Ints some(3, -5);
  OK(MPI_T_category_get_cvars(scopes, 2, some.data()));
  CHECK(some == Ints{all[0], all[1], -5});
  OK(MPI_T_category_get_pvars(scopes, 3, some.data()));
  CHECK(some == Ints{all[0], all[1], -5});
  CHECK(members(MPI_T_category_get_categories, "subject").at(0) == scopes);
  CHECK(members(MPI_T_category_get_events, "subject").at(0) == subject.tick.index);
}

TEST_CASE_METHOD(Tool, "the update number grows exactly when the categories do") {
  const int before = number(MPI_T_category_changed);
  CHECK(number(MPI_T_category_changed) == before);
  const Ints old_members = members(MPI_T_category_get_pvars, "subject");
  mpit_counter_create(subject.provider, "late", "");
  CHECK(number(MPI_T_category_changed) > before);
  Ints new_members = members(MPI_T_category_get_pvars, "subject");
  CHECK(new_members.back() == find_pvar_index("subject.late", MPI_T_PVAR_CLASS_COUNTER));
  new_members.pop_back();
  CHECK(new_members == old_members);
}
