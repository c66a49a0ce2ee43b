// The contract for control and performance variables.

#include <mpit/backend.h>

#include <climits>
#include <cmath>
#include <thread>

#include "sums.hpp"

namespace {

int get_scope(int index) {
  MPIT_Controlvar_attributes attributes{};
  int scope = -1;
  OK(MPIT_Controlvar_get_info(index, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                              nullptr, &attributes));
  OK(MPIT_Controlvar_attr_get_scope(attributes, &scope));
  return scope;
}

int get_result_code(void *context, void * /*object*/, const void * /*value*/) {
  return *static_cast<int *>(context);
}

}  // namespace

TEST_CASE("a control variable is read and written in its provider's memory") {
  int limit = 8;
  std::array weights{0.5, 1.5};
  const Library library;
  const Tool tool;
  const unsigned flags = GENERATE(0U, unsigned{MPIT_PERMANENT});
  // The resource is ignored for a variable of the process.
  ControlHandle control(library.controlvar(Declaration("limit").at(&limit).flagged(flags)), 12345);
  CHECK(control.value() == 8);
  OK(control.write(-3));
  CHECK(limit == -3);
  limit = 4;
  CHECK(control.value() == 4);
  OK(MPIT_Controlvar_handle_free(&control.handle));
  CHECK(control.handle == MPIT_CONTROLVAR_HANDLE_NULL);

  const ControlHandle pair(
      library.controlvar(Declaration("weights").at(weights.data(), 2).flagged(flags)));
  int count = 0;
  OK(MPIT_Controlvar_handle_get_count(pair.handle, &count));
  CHECK(count == 2);
  OK(pair.write(std::array{2.0, 3.0}));
  CHECK(pair.write(std::array{9.0, std::nan("")}) == MPIT_ERR_INVALID);
  CHECK(pair.value<std::array<double, 2>>() == std::array{2.0, 3.0});
}

TEST_CASE("the standard's seven scopes map to three") {
  int value = 0;
  const Library library;
  const Tool tool;
  const std::vector<std::pair<int, int>> scopes{
      {MPIT_SCOPE_LOCAL, MPIT_SCOPE_LOCAL},       {MPIT_SCOPE_READONLY, MPIT_SCOPE_READONLY},
      {MPIT_SCOPE_CONSTANT, MPIT_SCOPE_READONLY}, {MPIT_SCOPE_GLOBAL, MPIT_SCOPE_GLOBAL},
      {MPIT_SCOPE_GROUP, MPIT_SCOPE_GLOBAL},      {MPIT_SCOPE_GROUP_EQ, MPIT_SCOPE_GLOBAL},
      {MPIT_SCOPE_ALL, MPIT_SCOPE_GLOBAL},        {MPIT_SCOPE_ALL_EQ, MPIT_SCOPE_GLOBAL}};
  for (const auto &[declared, shown] : scopes) {
    const int index = library.controlvar(
        Declaration(make_unique_name().c_str()).at(&value).with(&mpit_variable::scope, declared));
    CHECK(get_scope(index) == shown);
    CHECK(ControlHandle(index).write(1) ==
          (shown == MPIT_SCOPE_READONLY ? MPIT_ERR_SETNEVER : MPIT_SUCCESS));
  }
}

TEST_CASE("a write is checked for its scope, then its value, then by the provider") {
  int limit = 5;
  int result_code = MPIT_ERR_SETNOTNOW;
  const Library library;
  const Tool tool;
  Declaration declared("limit");
  declared.at(&limit).with(&mpit_variable::minimum, 1).with(&mpit_variable::maximum, 10);
  declared.with(&mpit_variable::set, get_result_code).with(&mpit_variable::context, &result_code);
  const ControlHandle control(library.controlvar(declared));
  declared.with(&mpit_variable::name, "fixed").with(&mpit_variable::scope, MPIT_SCOPE_READONLY);
  CHECK(ControlHandle(library.controlvar(declared)).write(11) == MPIT_ERR_SETNEVER);
  CHECK(control.write(11) == MPIT_ERR_INVALID);
  CHECK(control.write(0) == MPIT_ERR_INVALID);
  CHECK(control.write(10) == MPIT_ERR_SETNOTNOW);
  result_code = MPIT_ERR_SETNEVER;
  CHECK(control.write(10) == MPIT_ERR_SETNEVER);
  result_code = -77;  // not one of our codes
  CHECK(control.write(10) == MPIT_ERR_INVALID);
  CHECK(limit == 5);
  result_code = MPIT_SUCCESS;
  OK(control.write(10));
  CHECK(limit == 10);
}

TEST_CASE("a float may be set to either end of its range") {
  const Library library;
  const Tool tool;
  const auto share = library.control("share", 0.75F, "", 0.7, 0.8);
  const ControlHandle control(library.find_controlvar("share"));
  for (const float end : {0.7F, 0.8F}) {
    OK(control.write(end));
    CHECK(share.get() == end);
  }
  CHECK(control.write(0.80001F) == MPIT_ERR_INVALID);
}

TEST_CASE("a string must fit with its terminator, and is read no further") {
  std::array<char, 6> device{"eth0"};
  const Library library;
  const Tool tool;
  const ControlHandle control(library.controlvar(Declaration("device").at(device.data(), 6)));
  OK(control.write("ib"));
  std::string buffer = "######";
  OK(control.read(buffer.data()));
  CHECK(buffer == std::string("ib\0###", 6));
  OK(control.write("12345"));
  CHECK(control.write("123456") == MPIT_ERR_INVALID);
  CHECK(control.text() == "12345");
}

TEST_CASE("a failed or throwing getter leaves the buffer unchanged") {
  std::function<int(void *, void *)> get = [](void *, void *value) {
    *static_cast<int *>(value) = 1;
    return MPIT_ERR_INVALIDVAR;
  };
  const Library library;
  const Tool tool;
  const unsigned flags = GENERATE(0U, unsigned{MPIT_PERMANENT});
  const int index = library.controlvar(Declaration("x").typed(MPIT_INT).from(get).flagged(flags));
  CHECK(get_scope(index) == MPIT_SCOPE_READONLY);  // it has no setter
  int value = 7;
  CHECK(ControlHandle(index).read(&value) == MPIT_ERR_INVALIDVAR);
  get = [](void *, void *) -> int { throw std::runtime_error("thrown by a provider"); };
  CHECK(ControlHandle(index).read(&value) == MPIT_ERR_INVALID);
  CHECK(value == 7);
  get = [](void *, void *out) {
    *static_cast<int *>(out) = 3;
    return MPIT_SUCCESS;
  };
  const ControlHandle control(index);
  CHECK(control.value() == 3);
  library.retire();
  CHECK(control.read(&value) == MPIT_ERR_INVALIDVAR);
}

TEST_CASE("a sum counts only while it is started, independently for each handle") {
  const Tool tool;
  Sum sum(GENERATE(from_range(all_storage_kinds)));
  CAPTURE(sum.storage_kind);
  const Session first;
  const Session second;
  sum.add(100);
  const PerfvarHandle a = first.allocate(sum.index, sum.resource);
  const PerfvarHandle b = first.allocate(sum.index, sum.resource);
  const PerfvarHandle c = second.started(sum.index, sum.resource);
  sum.add(1);
  CHECK(sum.read(a) == 0);
  OK(a.start());
  sum.add(3);
  OK(a.start());
  OK(b.start());
  sum.add(2);
  CHECK(sum.read(a) == 5);
  OK(a.reset());
  CHECK(sum.read(a) == 0);
  CHECK(sum.read(b) == 2);
  OK(b.stop());
  sum.add(10);
  OK(b.stop());
  CHECK(sum.read(b) == 2);
  OK(b.start());
  sum.add(1);
  CHECK(sum.read_and_reset(b) == 3);
  CHECK(sum.read(b) == 0);
  OK(sum.write(a, 40));
  sum.add(2);
  CHECK(sum.read(a) == 42);
  OK(b.stop());
  OK(sum.write(b, 9));
  sum.add(1);
  CHECK(sum.read(b) == 9);
  CHECK(sum.read(c) == 20);
}

TEST_CASE("sums are exact over all 64 bits, and across their counter's wrap-around") {
  u64 wide = ULLONG_MAX - 1;
  unsigned narrow = UINT_MAX - 1;
  const Library library;
  const Tool tool;
  const Session session;
  const unsigned flags = GENERATE(0U, unsigned{MPIT_PERMANENT});
  const PerfvarHandle a =
      session.started(library.perfvar(Declaration("a", counter_class).at(&wide).flagged(flags)));
  const PerfvarHandle b =
      session.started(library.perfvar(Declaration("b", counter_class).at(&narrow).flagged(flags)));
  wide += 5;
  narrow += 5;
  CHECK(a.value() == 5);
  CHECK(b.value<unsigned>() == 5);
  OK(a.write(ULLONG_MAX - 2));
  wide += 2;
  CHECK(a.value() == ULLONG_MAX);
  CHECK(a.read_and_reset() == ULLONG_MAX);
  CHECK(a.value() == 0);
}

TEST_CASE("ticks are shown as seconds, and a written time reads back exactly") {
  uint64_t ticks = 123456;
  const Library library;
  const Tool tool;
  const Session session;
  const unsigned flags = MPIT_IN_TICKS | GENERATE(0U, unsigned{MPIT_PERMANENT});
  const PerfvarHandle timer =
      session.started(library.perfvar(Declaration("t", timer_class).at(&ticks).flagged(flags)));
  const auto begin = std::chrono::steady_clock::now();
  const uint64_t first = mpit_ticks();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  ticks += mpit_ticks() - first;
  const std::chrono::duration<double> at_most = std::chrono::steady_clock::now() - begin;
  CHECK(timer.value<double>() >= 0.019);
  CHECK(timer.value<double>() <= at_most.count() * 1.05);
  OK(timer.write(1.1));
  CHECK(timer.value<double>() == 1.1);
  for (const double invalid_values : {-1.0, std::nan(""), HUGE_VAL})
    CHECK(timer.write(invalid_values) == MPIT_ERR_INVALID);
  CHECK(timer.read_and_reset<double>() == 1.1);
  CHECK(timer.value<double>() == 0);
}

TEST_CASE("the classes that show a current value are read-only and continuous") {
  double current = 0.25;
  const Library library;
  const Tool tool;
  const Session session;
  const int varclass =
      GENERATE(as<int>{}, MPIT_PERFVAR_CLASS_RESOURCE_LEVEL, MPIT_PERFVAR_CLASS_RESOURCE_SIZE,
               MPIT_PERFVAR_CLASS_RESOURCE_PERCENTAGE, MPIT_PERFVAR_CLASS_GENERIC);
  const PerfvarHandle perfvar_handle =
      session.allocate(library.perfvar(Declaration("x", varclass).at(&current)));
  CHECK(perfvar_handle.value<double>() == 0.25);
  CHECK(perfvar_handle.start() == MPIT_ERR_NOSTARTSTOP);
  CHECK(perfvar_handle.stop() == MPIT_ERR_NOSTARTSTOP);
  CHECK(perfvar_handle.write(0.5) == MPIT_ERR_NOWRITE);
  CHECK(perfvar_handle.reset() == MPIT_ERR_NOWRITE);
  current = 0.75;
  double delivered = 0;
  CHECK(perfvar_handle.readreset(&delivered) == MPIT_ERR_NOWRITE);
  CHECK(delivered == 0.75);
}

TEST_CASE("watermarks follow the level only while they are started") {
  const Library library;
  const Tool tool;
  const Session session;
  const auto level = library.level("queue", "");
  const PerfvarHandle high = session.allocate(library.find_perfvar("queue_high"));
  const PerfvarHandle low = session.allocate(library.find_perfvar("queue_low"));
  const auto visit = [&](std::initializer_list<u64> values) {
    for (const u64 value : values) level.set(value);
  };
  visit({50, 5});
  OK(session.all().start());
  CHECK(high.value() == 5);
  CHECK(low.value() == 5);
  visit({9, 2, 6});
  const PerfvarHandle later = session.started(library.find_perfvar("queue_high"));
  visit({7, 4});
  CHECK(high.value() == 9);
  CHECK(later.value() == 7);
  CHECK(low.value() == 2);

  OK(high.stop());
  visit({20, 3});
  CHECK(high.value() == 9);
  OK(high.start());
  CHECK(high.read_and_reset() == 9);
  CHECK(high.value() == 3);
  CHECK(later.value() == 20);
  OK(low.reset());
  OK(high.write(u64{6}));
  visit({5, 4});
  CHECK(high.value() == 6);
  CHECK(low.value() == 3);
  CHECK(session.allocate(library.find_perfvar("queue")).value() == 4);
}

TEST_CASE("all handles: inapplicable ones are skipped, and one failure does not stop the others") {
  u64 sum = 0;
  int failure = MPIT_SUCCESS;
  std::function<int(void *, void *)> get = [&](void *, void *value) {
    *static_cast<u64 *>(value) = sum;
    return failure;
  };
  const Library library;
  const Tool tool;
  const Session session;
  const Session other;
  const int plain =
      library.perfvar(Declaration("plain", counter_class).at(&sum).flagged(MPIT_PERMANENT));
  const PerfvarHandle before = session.allocate(plain);
  const PerfvarHandle throwing =
      session.allocate(library.perfvar(Declaration("fragile", counter_class).from(get)));
  const PerfvarHandle after = session.allocate(plain);
  const PerfvarHandle running = session.allocate(
      library.perfvar(Declaration("running", counter_class).at(&sum).flagged(MPIT_CONTINUOUS)));
  const PerfvarHandle fixed = session.started(
      library.perfvar(Declaration("fixed", counter_class).at(&sum).flagged(MPIT_READONLY)));
  const PerfvarHandle list_out_of_range = other.allocate(plain);
  const auto values = [&] {
    return std::vector{before.value(), after.value(), running.value(), fixed.value(),
                       list_out_of_range.value()};
  };

  sum += 1;
  OK(session.all().start());
  sum += 2;
  OK(session.all().stop());
  sum += 4;
  CHECK(values() == std::vector<u64>{2, 2, 7, 3, 0});
  OK(session.all().reset());
  CHECK(values() == std::vector<u64>{0, 0, 0, 3, 0});

  failure = MPIT_ERR_INVALIDVAR;
  CHECK(session.all().start() == MPIT_ERR_NOSTARTSTOP);
  CHECK(throwing.start() == MPIT_ERR_INVALIDVAR);
  sum += 1;
  CHECK(values() == std::vector<u64>{1, 1, 1, 4, 0});
  failure = MPIT_SUCCESS;
  OK(throwing.start());
  failure = MPIT_ERR_INVALIDVAR;
  CHECK(session.all().reset() == MPIT_ERR_NOWRITE);
  CHECK(values() == std::vector<u64>{0, 0, 0, 4, 0});
}

TEST_CASE(
    "frees set the null handle, and freeing a session releases its handles and their demand") {
  u64 sum = 0;
  int demand = 0;
  const Library library;
  const Tool tool;
  Session session;
  const unsigned flags = GENERATE(0U, unsigned{MPIT_PERMANENT});
  const auto expected = [&](const char *name, int varclass) {
    return library.perfvar(
        Declaration(name, varclass).at(&sum).flagged(flags).with(&mpit_variable::demand, &demand));
  };
  const int index = expected("sum", counter_class);
  PerfvarHandle freed = session.started(index);
  const PerfvarHandle kept = session.allocate(index);
  session.allocate(expected("current", generic_class));
  CHECK(demand == 2);
  OK(kept.start());
  OK(kept.start());
  CHECK(demand == 3);
  OK(freed.free());
  CHECK(freed.handle == MPIT_PERFVAR_HANDLE_NULL);
  CHECK(demand == 2);
  OK(MPIT_Perfvar_session_free(&session.id));
  CHECK(session.id == MPIT_PERFVAR_SESSION_NULL);
  CHECK(demand == 0);
  CHECK(kept.stop() == MPIT_ERR_INVALIDSESSION);
  CHECK(PerfvarHandle{Session().id, kept.handle}.stop() == MPIT_ERR_INVALIDHANDLE);
}

TEST_CASE("a column of a table is an array") {
  struct Row {
    u64 calls;
    int other;
  };
  std::array<Row, 3> rows{{{1, -1}, {2, -1}, {3, -1}}};
  const Library library;
  const Tool tool;
  const Session session;
  const PerfvarHandle perfvar_handle =
      session.started(library.perfvar(Declaration("calls", counter_class)
                                          .at(&rows[0].calls, 3)
                                          .with(&mpit_variable::stride, sizeof(Row))));
  rows[2].calls += 7;
  CHECK(perfvar_handle.value<std::array<u64, 3>>() == std::array<u64, 3>{0, 0, 7});
}

TEST_CASE("a handle on a large sum that is nearly all zeros touches few pages") {
  std::vector<u64> peers(1 << 20);
  std::vector<u64> buffer(peers.size(), 1);
  const Library library;
  const Tool tool;
  const Session session;
  const int index = library.perfvar(
      Declaration("peers", counter_class).at(peers.data(), static_cast<int>(peers.size())));
  const long before = get_private_kib();
  const PerfvarHandle perfvar_handle = session.started(index);
  peers[777777] += 3;
  OK(perfvar_handle.stop());
  OK(perfvar_handle.start());
  library.retire();
  OK(perfvar_handle.readreset(buffer.data()));
  CHECK(buffer[777777] == 3);
  CHECK(std::count(buffer.begin(), buffer.end(), 0) == static_cast<long>(buffer.size()) - 1);
  if (!sanitized) CHECK(get_private_kib() - before < 4096);  // of 24 MiB
}

TEST_CASE("MPI_T sees the next wider type, the provider's values, and a name once for each class") {
  short small = -2;
  float share = 0.5F;
  int mode = 30;
  const Library library;
  const std::array names{"a", "b"};
  const std::array numbers{10, 30};
  const MPIT_Datatype modes = mpit_publish_enum(library, "modes", 2, names.data(), numbers.data());
  OK(mpit_backend_init());
  const auto shown = [&](int kind, int index) {
    mpit_backend_variable info{};
    OK(mpit_backend_get_variable(kind, index, &info));
    return info.datatype;
  };
  const auto control = [&](const Declaration &declared, auto expected, auto is_rejected) {
    uint64_t handle = 0;
    int count = 0;
    decltype(expected) value{};
    const int index = library.controlvar(declared);
    OK(mpit_backend_cvar_alloc(index, nullptr, &handle, &count, identity_codes.data()));
    OK(mpit_backend_cvar_read(handle, &value, identity_codes.data()));
    CHECK(value == expected);
    OK(mpit_backend_cvar_write(handle, &expected, identity_codes.data()));
    CHECK(mpit_backend_cvar_write(handle, &is_rejected, identity_codes.data()) == MPIT_ERR_INVALID);
    return shown(MPIT_KIND_CONTROLVAR, index);
  };
  CHECK(control(Declaration("small").at(&small), -2, 40000) == MPIT_INT);
  CHECK(control(Declaration("share").at(&share), 0.5, 1e300) == MPIT_DOUBLE);
  CHECK(control(Declaration("mode").at(&mode).typed(modes), 30, 1) == MPIT_INT);

  const auto twin = [&](int varclass) {
    return Declaration("twin", varclass).at(&small).flagged(MPIT_NAME_PER_CLASS);
  };
  const int generic = library.perfvar(twin(generic_class));
  const int counter = library.perfvar(twin(counter_class));
  CHECK(mpit_publish_perfvar(library, &twin(counter_class).flagged(0)) == -1);
  CHECK(shown(MPIT_KIND_PERFVAR, generic) == MPIT_INT);
  CHECK(shown(MPIT_KIND_PERFVAR, counter) == MPIT_UNSIGNED);
  int found = -1;
  OK(mpit_backend_get_index(MPIT_KIND_PERFVAR, library.full("twin").c_str(), counter_class,
                            &found));
  CHECK(found == counter);
  OK(mpit_backend_finalize());
  const Tool tool;
  CHECK(library.find_perfvar("twin") == generic);
  CHECK(library.find_perfvar("twin:counter") == counter);
}

TEST_CASE("MPI_T sees a logical variable as an enumeration of its legal values") {
  int strict = 1, lenient = 1;
  const Library library;
  OK(mpit_backend_init());
  const int index = library.controlvar(Declaration("strict").at(&strict).typed(MPIT_LOGICAL));
  mpit_backend_variable info{};
  OK(mpit_backend_get_variable(MPIT_KIND_CONTROLVAR, index, &info));
  int count = 0, value = -1;
  mpit_string name{};
  OK(mpit_backend_get_enum(info.enumeration, &count, nullptr));
  CHECK(count == 2);
  for (const int item : {0, 1}) {
    OK(mpit_backend_get_enum_item(info.enumeration, item, &value, &name));
    CHECK((value == item && std::string_view(name.data, name.length) == (item ? "true" : "false")));
  }
  CHECK(mpit_backend_get_enum_item(info.enumeration, 2, &value, &name) == MPIT_ERR_INVALIDITEM);

  const auto write_seven = [&](int variable) {
    uint64_t handle = 0;
    const int seven = 7;
    OK(mpit_backend_cvar_alloc(variable, nullptr, &handle, &count, identity_codes.data()));
    return mpit_backend_cvar_write(handle, &seven, identity_codes.data());
  };
  CHECK(write_seven(index) == MPIT_ERR_INVALID);
  OK(write_seven(library.controlvar(
      Declaration("lenient").at(&lenient).typed(MPIT_LOGICAL).flagged(MPIT_ANY_INT))));
  CHECK((strict == 1 && lenient == 7));
  OK(mpit_backend_finalize());
}
