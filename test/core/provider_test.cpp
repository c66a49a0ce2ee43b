// The contract of the provider API.
#include <dlfcn.h>
#include <mpit/backend.h>

#include <thread>

#include "sums.hpp"

namespace {

/// Publishes a control variable while the environment holds `text` for it.
int with_environment(const Library &library, Declaration declared, const char *text) {
  const std::string name = "P" + library.name.substr(1) + "_QUEUE_EAGER_LIMIT";
  setenv(name.c_str(), text, 1);
  declared.name = "queue.eager-limit";
  const int index = library.controlvar(declared.flagged(MPIT_FROM_ENVIRONMENT));
  unsetenv(name.c_str());
  return index;
}

/// A fake tools interface, which logs its calls.
struct FakeInterface {
  std::string log;
  int result_code = MPIT_SUCCESS;
  int value = 5;

  static int record(void *self, const char *what) {
    static_cast<FakeInterface *>(self)->log += what;
    return static_cast<FakeInterface *>(self)->result_code;
  }

  static const mpit_delegate delegate;

  Declaration declare(const char *name, int varclass = 0) {
    return Declaration(name, varclass)
        .typed(MPIT_INT)
        .with(&mpit_variable::count, MPIT_COUNT_VARIES)
        .with(&mpit_variable::delegate, &delegate)
        .with(&mpit_variable::context, this);
  }
};

constexpr mpit_delegate FakeInterface::delegate{
    sizeof(mpit_delegate),
    [](void *self, void *, void **handle, int *count) {
      *handle = &static_cast<FakeInterface *>(self)->value;
      *count = 1;
      return record(self, "open ");
    },
    [](void *self, void *) { record(self, "close "); },
    [](void *self, void *handle, void *out) {
      *static_cast<int *>(out) = *static_cast<int *>(handle);
      return record(self, "read ");
    },
    [](void *self, void *handle, const void *in) {
      *static_cast<int *>(handle) = *static_cast<const int *>(in);
      return record(self, "write ");
    },
    [](void *self, void *) { return record(self, "start "); },
    [](void *self, void *) { return record(self, "stop "); },
    [](void *self, void *) { return record(self, "reset "); },
    [](void *self, void *handle, void *out) {
      *static_cast<int *>(out) = *static_cast<int *>(handle);
      return record(self, "readreset ");
    }};

}  // namespace

TEST_CASE("a datatype must suit the class") {
  alignas(8) std::array<char, 8> memory{};
  const Library library;
  const char *item = "only";
  const MPIT_Datatype enumeration = mpit_publish_enum(library, "e", 1, &item, nullptr);
  const std::vector<MPIT_Datatype> types{MPIT_INT,    MPIT_UNSIGNED_LONG, MPIT_DOUBLE,
                                         enumeration, MPIT_CHAR,          MPIT_LOGICAL};
  const std::vector<std::pair<int, std::string>> is_accepted{
      {MPIT_PERFVAR_CLASS_STATE, "...x.."},
      {MPIT_PERFVAR_CLASS_EVENT_COUNTER, "xx...."},
      {MPIT_PERFVAR_CLASS_RESOURCE_PERCENTAGE, "..x..."},
      {MPIT_PERFVAR_CLASS_GENERIC, "xxxxxx"},
      {MPIT_PERFVAR_CLASS_RESOURCE_LEVEL, "xxx..."},
      {MPIT_PERFVAR_CLASS_RESOURCE_SIZE, "xxx..."},
      {MPIT_PERFVAR_CLASS_EVENT_AGGREGATE, "xxx..."},
      {MPIT_PERFVAR_CLASS_EVENT_TIMER, "xxx..."}};
  for (const auto &[varclass, expected] : is_accepted) {
    std::string accepted;
    for (const MPIT_Datatype type : types) {
      const std::string name = make_unique_name();
      Declaration declared(name.c_str(), varclass);
      accepted +=
          mpit_publish_perfvar(library, &declared.at(memory.data()).typed(type)) < 0 ? '.' : 'x';
    }
    CHECK(accepted == expected);
  }
  CHECK(mpit_provider_error(library, nullptr) == MPIT_ERR_INVALIDDATATYPE);
  CHECK(contains(library.reason(), "a state must be an enumeration"));
}

TEST_CASE(
    "a rejected declaration records a message, returns an inert object, and changes nothing") {
  const Library library;
  const Tool tool;
  const auto sends = library.counter("queue_low", "");
  library.control("limit", 1, "");
  CHECK(library.error() == nullptr);
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(library.find_perfvar("queue_low"));
  const auto before = registry_size();

  library.level("queue", "").add();  // one of its three names is a duplicate
  library.counter("queue_low", "").add();
  const auto timing = library.timer("queue_low", "").scope();
  CHECK(library.control("limit", 5, "").get() == 5);
  CHECK(library.expose("new.branch.leaf", counter_class, before.data(),
                       std::string(70000, 'x').c_str()) == -1);
  Library("").counter("MPIT_reserved", "").add();
  CHECK(mpit_provider_create("MPITools") == nullptr);

  CHECK(registry_size() == before);
  CHECK(mpit_provider_error(library, nullptr) == MPIT_ERR_INVALIDNAME);
  CHECK(library.reason().starts_with(library.full("queue: the name ") +
                                     library.full("queue_low is already published\n")));
  sends.add();
  CHECK(perfvar_handle.value() == 1);
}

TEST_CASE("a declaration from an older header lacks the later members") {
  u64 value = 3;
  const Library library;
  const Tool tool;
  Declaration declared("old");
  declared.at(&value).with(&mpit_variable::struct_size, offsetof(mpit_variable, offset));
  declared.get = [](void *, void *, void *) -> int { return MPIT_ERR_INVALIDVAR; };
  CHECK(Session().allocate(library.perfvar(declared)).value() == 3);
}

TEST_CASE("each kind of variable is one line of C++") {
  std::atomic<long> retries{0};
  const Library library;
  const Tool tool;
  const auto verbose = library.control("verbose", true, "");
  const auto share = library.control("share", 0.5, "", 0, 1);
  const auto route = library.choice("route", {"auto", "ring"}, "");
  const auto bytes = library.aggregate("bytes", "");
  const auto waiting = library.timer("waiting", "");
  const Session session;
  const PerfvarHandle exposed =
      session.started(library.expose("retries", counter_class, &retries, ""));
  const PerfvarHandle computed = session.allocate(
      library.compute("twice", generic_class, [&] { return 2 * retries.load(); }, ""));
  const PerfvarHandle summed = session.started(library.find_perfvar("bytes"));
  const PerfvarHandle timed = session.allocate(library.find_perfvar("waiting"));

  CHECK(ControlHandle(library.find_controlvar("verbose")).write(2) == MPIT_ERR_INVALID);
  OK(ControlHandle(library.find_controlvar("verbose")).write(0));
  CHECK_FALSE(verbose.get());
  CHECK(ControlHandle(library.find_controlvar("share")).write(1.5) == MPIT_ERR_INVALID);
  CHECK(share.get() == 0.5);
  OK(ControlHandle(library.find_controlvar("route")).write(1));
  CHECK(route.get() == 1);
  retries += 4;
  bytes.add(1024);
  OK(timed.start());
  {
    const auto timing = waiting.scope();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  CHECK(exposed.value<long>() == 4);
  CHECK(computed.value<long>() == 8);
  CHECK(summed.value() == 1024);
  CHECK(timed.value<double>() > 0.001);
}

TEST_CASE("the environment sets a value regardless of whitespace and letter case") {
  const Library library;
  const Tool tool;
  int number = 1;
  const std::array names{"auto", "Ring"};
  const std::array values{10, 20};
  const MPIT_Datatype routes = mpit_publish_enum(library, "routes", 2, names.data(), values.data());
  const auto parsed = [&](MPIT_Datatype type, const char *text) {
    const Library each;
    number = 1;
    with_environment(each, Declaration("").at(&number).typed(type), text);
    CHECK(each.reason().empty());
    return number;
  };
  CHECK(parsed(MPIT_INT, "4096") == 4096);
  CHECK(parsed(MPIT_INT, " +4096\r\n") == 4096);
  CHECK(parsed(MPIT_INT, "-010") == -10);
  CHECK(parsed(MPIT_INT, " ") == 1);  // as if unset
  for (const char *no : {"0", "false", "No", "OFF\r"}) CHECK(parsed(MPIT_LOGICAL, no) == 0);
  CHECK(parsed(routes, "\tring ") == 20);

  std::array weights{0.0, 0.0};
  std::array<char, 8> device{"eth0"};
  with_environment(library, Declaration("").at(weights.data(), 2), "0.5 , 1e3");
  CHECK(weights == std::array{0.5, 1000.0});
  with_environment(Library(), Declaration("").at(device.data(), 8), "Ib 0");
  CHECK(device.data() == std::string("Ib 0"));
}

TEST_CASE("an invalid value in the environment keeps the default, and lists the legal values") {
  const Library library;
  const Tool tool;
  std::array<int, 2> numbers{7, 7};
  const auto get_error_message = [&](const Declaration &declared, const char *text) {
    const Library each;
    with_environment(each, declared, text);
    CHECK(numbers == std::array{7, 7});
    return each.reason().substr(each.name.size());
  };
  const auto number = [&] { return Declaration("").at(numbers.data()); };
  const auto ranged = number().with(&mpit_variable::maximum, 64);
  CHECK(get_error_message(ranged, "65") ==
        "_QUEUE_EAGER_LIMIT=\"65\" is ignored: expected an integer from 0 to 64");
  for (const char *text : {"4k", "1.5", "1 2", "+-1", "2147483648", "0x10"})
    CHECK(contains(get_error_message(number(), text), "from -2147483648 to 2147483647"));
  CHECK(contains(get_error_message(number().typed(MPIT_UNSIGNED), "-1"), "from 0 to 4294967295"));
  CHECK(contains(get_error_message(number().typed(MPIT_FLOAT), "nan"), "expected a number"));
  CHECK(contains(get_error_message(number().typed(MPIT_LOGICAL), "maybe"), "false, true, no, yes"));
  CHECK(contains(get_error_message(Declaration("").at(numbers.data(), 2), "1,x"),
                 "2 comma-separated values"));
  CHECK(contains(get_error_message(Declaration("").at(numbers.data(), 4).typed(MPIT_CHAR), "four"),
                 "at most 3 bytes"));
  CHECK(get_error_message(number(), std::string(100000, '\x1b').c_str()).size() < 250);

  const std::array names{"auto", "ring"};
  const MPIT_Datatype routes = mpit_publish_enum(library, "routes", 2, names.data(), nullptr);
  CHECK(contains(get_error_message(number().typed(routes), "1"), "expected one of auto, ring"));
  const auto reject = +[](void *, void *, const void *) -> int { return MPIT_ERR_SETNEVER; };
  CHECK(contains(get_error_message(number().with(&mpit_variable::set, reject), "1"), "rejected"));
}

TEST_CASE("after a provider retires, its indices stay and handles keep their final values") {
  const Tool tool;
  const Session session;
  auto sum = std::make_unique<Sum>(GENERATE(from_range(all_storage_kinds)));
  int limit = 1;
  const unsigned flags = sum->storage_kind == StorageKind::permanent ? MPIT_PERMANENT : 0;
  const ControlHandle control(
      sum->library.controlvar(Declaration("limit").at(&limit).flagged(flags)));
  const PerfvarHandle perfvar_handle = session.started(sum->index, sum->resource);
  sum->add(6);
  OK(mpit_provider_retire(sum->library));
  OK(mpit_provider_retire(sum->library));

  CHECK(sum->read(perfvar_handle) == 6);
  CHECK(sum->library.find_perfvar("sum") == sum->index);
  CHECK(control.read(&limit) == MPIT_ERR_INVALIDVAR);
  CHECK(control.write(2) == MPIT_ERR_INVALIDVAR);
  MPIT_Perfvar_handle is_rejected = MPIT_PERFVAR_HANDLE_NULL;
  CHECK(MPIT_Perfvar_handle_allocate(session.id, sum->index, sum->resource, &is_rejected) ==
        MPIT_ERR_INVALIDVAR);
  CHECK(sum->library.category("late", "") == -1);
}

TEST_CASE("a plugin without exceptions publishes from static constructors, and is reloaded") {
  const Tool tool;
  const Session session;
  struct Seen {
    MPIT_Perfvar_session session;
    std::vector<PerfvarHandle> perfvar_handles;
  } seen{session.id, {}};
  const auto measure = [](int index, void *data) {
    auto &[id, perfvar_handles] = *static_cast<Seen *>(data);
    PerfvarHandle perfvar_handle{id, MPIT_PERFVAR_HANDLE_NULL};
    MPIT_Perfvar_handle_allocate(id, index, MPIT_MPI_RESOURCE_NULL, &perfvar_handle.handle);
    perfvar_handle.start();
    perfvar_handles.push_back(perfvar_handle);
  };
  const int before = registry_size()[MPIT_KIND_PERFVAR];
  MPIT_Watch watch = MPIT_WATCH_NULL;
  OK(MPIT_Perfvar_watch(measure, &seen, &watch));

  for (const int steps : {3, 5}) {
    void *plugin = dlopen(PLUGIN_PATH, RTLD_NOW);
    REQUIRE(plugin);
    reinterpret_cast<void (*)(int)>(dlsym(plugin, "plugin_work"))(steps);
    dlclose(plugin);
    REQUIRE_FALSE(dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD));
  }
  CHECK(registry_size()[MPIT_KIND_PERFVAR] == before + 6);

  std::vector<u64> values;
  values.reserve(seen.perfvar_handles.size());
  for (const PerfvarHandle &perfvar_handle : seen.perfvar_handles)
    values.push_back(perfvar_handle.value());
  // Counted while loading too, then by pointer, by callback, and a level with its watermarks.
  CHECK(values == std::vector<u64>{4, 3, 6, 0, 3, 0, 6, 5, 10, 0, 5, 0});
}

TEST_CASE("only an identical declaration replaces a retired provider's") {
  const Library first;
  const Library second(first.name);
  const Tool tool;
  const int category = first.category("", "Described");
  first.choice("route", {"auto", "ring"}, "");
  first.counter("sends", "");
  const int index = first.find_controlvar("route");
  const ControlHandle old(index);
  first.retire();

  const auto route = second.choice("route", {"auto", "ring"}, "");
  CHECK(second.category("", "Described") == category);
  CHECK(second.reason().empty());
  CHECK(old.write(1) == MPIT_ERR_INVALIDVAR);
  OK(ControlHandle(index).write(1));
  CHECK(route.get() == 1);
  second.aggregate("sends", "");
  CHECK(contains(second.reason(), "sends is already published"));
}

TEST_CASE("a provider may publish lazily, when a tool queries") {
  struct Lazy {
    int refreshes = 0;
    const char *pending = nullptr;
    Library library;
  } lazy;
  const auto refresh = [](void *context) {
    auto &self = *static_cast<Lazy *>(context);
    int num = 0;
    MPIT_Perfvar_get_num(&num);  // does not recurse
    ++self.refreshes;
    if (self.pending) self.library.counter(std::exchange(self.pending, nullptr), "");
  };
  OK(mpit_provider_on_refresh(lazy.library, refresh, &lazy));
  const Tool tool;
  CHECK(lazy.refreshes == 0);
  lazy.pending = "by_name";
  const int index = lazy.library.find_perfvar("by_name");
  lazy.pending = "by_number";
  int num = 0;
  OK(MPIT_Perfvar_get_num(&num));
  CHECK(num == index + 2);
  lazy.library.retire();
  OK(MPIT_Perfvar_get_num(&num));
  CHECK(lazy.refreshes == 2);
}

TEST_CASE("a delegate gets each operation that has passed mpit's checks") {
  FakeInterface fake;
  const Library library;
  const Tool tool;
  const Session session;
  const int index = library.perfvar(fake.declare("sum", counter_class));
  PerfvarHandle perfvar_handle = session.started(index);
  OK(perfvar_handle.start());
  CHECK(perfvar_handle.write(-1) == MPIT_ERR_INVALID);
  OK(perfvar_handle.write(8));
  CHECK(perfvar_handle.value<int>() == 8);
  CHECK(perfvar_handle.read_and_reset<int>() == 8);
  OK(perfvar_handle.reset());
  fake.result_code = MPIT_ERR_NOSTARTSTOP;
  CHECK(perfvar_handle.stop() == MPIT_ERR_NOSTARTSTOP);
  MPIT_Perfvar_handle is_rejected = MPIT_PERFVAR_HANDLE_NULL;
  CHECK(MPIT_Perfvar_handle_allocate(session.id, index, 0, &is_rejected) == fake.result_code);
  fake.result_code = MPIT_SUCCESS;
  OK(perfvar_handle.stop());
  OK(perfvar_handle.free());
  CHECK(fake.log == "open start write read readreset reset stop open stop close ");

  int value = 0;
  const PerfvarHandle split = session.allocate(
      library.perfvar(fake.declare("split", counter_class).flagged(MPIT_NO_ATOMIC)));
  CHECK(split.readreset(&value) == MPIT_ERR_NOATOMIC);
}

TEST_CASE("a delegate's handles are closed once, when the object is destroyed") {
  FakeInterface fake;
  const Library library;
  const Tool tool;
  const Session session;
  const auto resource = create_object(&fake);
  PerfvarHandle perfvar_handle =
      session.allocate(library.perfvar(fake.declare("x").in(comm_type, 0)), resource);
  const ControlHandle control(library.controlvar(fake.declare("x").in(comm_type, 0)), resource);
  OK(control.write(6));
  OK(destroy_object(resource));
  CHECK(perfvar_handle.value<int>() == 6);
  CHECK(control.write(7) == MPIT_ERR_INVALIDVAR);
  OK(perfvar_handle.free());
  CHECK(fake.log == "open open write close read close ");
}

TEST_CASE("a getter may free its own handle, session, tool, object or provider") {
  const int what = GENERATE(range(0, 5));
  std::function<void()> end;
  std::function<int(void *, void *)> get = [&](void *, void *value) {
    if (end) std::exchange(end, nullptr)();
    *static_cast<u64 *>(value) = 9;
    return MPIT_SUCCESS;
  };
  const Library library;
  const Tool tool;
  Session session;
  const auto resource = create_object(&end);
  PerfvarHandle perfvar_handle =
      session.allocate(library.perfvar(Declaration("x").in(comm_type, 0).from(get)), resource);
  int code = -1;
  end = [&] {
    code = what == 0   ? perfvar_handle.free()
           : what == 1 ? MPIT_Perfvar_session_free(&session.id)
           : what == 2 ? MPIT_Finalize()
           : what == 3 ? destroy_object(resource)
                       : mpit_provider_retire(library);
  };
  CHECK(perfvar_handle.value() == 9);
  OK(code);
  destroy_object(resource);
}

TEST_CASE("the environment is searched by name and then by alias, each under every prefix") {
  const mpit::Provider provider("");
  OK(mpit_provider_set_environment_prefixes(provider, "ACME_CVAR_, ACME_"));
  const std::array names{"ACME_CVAR_NEW", "ACME_NEW", "ACME_CVAR_OLD", "ACME_OLD", "LEGACY"};
  const std::string suffix = "_P" + make_unique_name().substr(1);
  const int first_set = GENERATE(range(0, 6));
  for (int i = first_set; i < std::ssize(names); ++i)
    setenv((names[i] + suffix).c_str(), std::to_string(i).c_str(), 1);
  int value = 5;
  const std::string name = names[0] + suffix, aliases = names[2] + suffix + "," + names[4] + suffix;
  CHECK(mpit_publish_controlvar(provider, &Declaration(name.c_str())
                                               .at(&value)
                                               .flagged(MPIT_FROM_ENVIRONMENT)
                                               .with(&mpit_variable::aliases, aliases.c_str())) >=
        0);
  CHECK(value == first_set);
}

TEST_CASE("an interval is written LOW:HIGH, and its ends must be in order") {
  std::array ports{0, 0};
  const auto interval = Declaration("").at(ports.data(), 2).flagged(MPIT_INTERVAL);
  const Library library;
  const Tool tool;
  const ControlHandle control(with_environment(library, interval, "100 : 200"));
  CHECK(control.write(std::array{9, 8}) == MPIT_ERR_INVALID);
  for (const char *text : {"9:8", "1,2", "1", "1:2:3"}) {
    const Library each;
    with_environment(each, interval, text);
    CHECK(contains(each.reason(), "expected LOW:HIGH"));
  }
  CHECK(ports == std::array{100, 200});
}

TEST_CASE("an initialisation hook runs before either API starts, until it has succeeded") {
  struct State {
    int call_count = 0;
    int result = MPIT_ERR_INVALID;
  } state;
  const Library library;
  const auto init = [](void *context) {
    auto &state = *static_cast<State *>(context);
    ++state.call_count;
    const Tool nested;
    return state.result;
  };
  OK(mpit_provider_on_init(library, init, &state));
  MPIT_Tool attached = MPIT_TOOL_NULL;
  CHECK(MPIT_Init() == MPIT_ERR_CANTINIT);
  CHECK(MPIT_Tool_attach(&attached) == MPIT_ERR_CANTINIT);
  CHECK(mpit_backend_init() == MPIT_ERR_CANTINIT);
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  state.result = MPIT_SUCCESS;
  OK(mpit_backend_init());
  OK(mpit_backend_finalize());
  const Tool tool;
  CHECK(state.call_count == 4);
}
