// The contract of the queries: initialisation, strings, datatypes and categories.
#include <set>

#include <mpit/backend.h>
#include "support.hpp"

namespace {

int perfvar_name(int index, char *name, int *length) {
  return MPIT_Perfvar_get_info(index, name, length, nullptr, nullptr, nullptr, nullptr, nullptr,
                               nullptr, nullptr, nullptr);
}

int find_category(const std::string &name) {
  int index = -1;
  OK(MPIT_Category_get_index(name.c_str(), &index));
  return index;
}

std::vector<int> members(int (*get)(int, int, int *), int category) {
  std::vector<int> indices(16, -1);
  OK(get(category, 16, indices.data()));
  std::erase(indices, -1);
  return indices;
}

std::string category_description(int index) {
  std::array<char, 64> text{};
  int length = text.size();
  OK(MPIT_Category_get_info(index, nullptr, nullptr, text.data(), &length, nullptr, nullptr,
                            nullptr));
  return text.data();
}

}  // namespace

TEST_CASE("initialisation nests by count") {
  int num = 0;
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  OK(MPIT_Init());
  OK(MPIT_Init());
  OK(MPIT_Finalize());
  OK(MPIT_Perfvar_get_num(&num));
  OK(MPIT_Finalize());
  CHECK(MPIT_Perfvar_get_num(&num) == MPIT_ERR_NOTINITIALIZED);
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
}

TEST_CASE("the last finalize frees handles and watches, and preserves indices and control values") {
  const Library library;
  const auto limit = library.control("limit", 1, "");
  library.counter("sends", "");
  OK(MPIT_Init());
  const int index = library.find_controlvar("limit");
  const ControlHandle control(index);
  OK(control.write(7));
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(library.find_perfvar("sends"));
  int calls = 0;
  MPIT_Watch watch = MPIT_WATCH_NULL;
  OK(MPIT_Finalize_watch([](void *count) { ++*static_cast<int *>(count); }, &calls, &watch));
  OK(MPIT_Finalize());

  const Tool again;
  u64 value = 0;
  CHECK(control.read(&value) == MPIT_ERR_INVALIDHANDLE);
  CHECK(perfvar_handle.read(&value) == MPIT_ERR_INVALIDSESSION);
  CHECK(MPIT_Watch_free(&watch) == MPIT_ERR_INVALIDHANDLE);
  mpit_report_finalize();
  CHECK(calls == 0);
  CHECK(library.find_controlvar("limit") == index);
  CHECK(ControlHandle(index).value() == 7);
  CHECK(limit.get() == 7);
}

TEST_CASE("neither tool API can shut down the other, or use its sessions") {
  uint64_t theirs = 0;
  OK(mpit_backend_init());
  OK(mpit_backend_session_create(&theirs, identity_codes.data()));
  CHECK(MPIT_Finalize() == MPIT_ERR_NOTINITIALIZED);
  {
    const Tool passing;
  }
  const Tool tool;
  const Session ours;
  CHECK(MPIT_Perfvar_start(reinterpret_cast<MPIT_Perfvar_session>(theirs),
                           MPIT_PERFVAR_ALL_HANDLES) == MPIT_ERR_INVALIDSESSION);
  OK(mpit_backend_session_free(&theirs, 0, identity_codes.data()));
  OK(mpit_backend_finalize());
  OK(ours.all().start());
}

TEST_CASE("every code has a distinct error string, without initialisation") {
  std::set<std::string> texts{""};
  for (int code = 0; code < MPIT_ERR_COUNT; ++code) {
    std::array<char, 128> text{};
    int length = text.size();
    OK(MPIT_Error_string(code, text.data(), &length));
    CHECK(texts.insert(text.data()).second);
  }
  STATIC_REQUIRE(MPIT_SUCCESS == 0);
  STATIC_REQUIRE(MPIT_ERR_PERFVAR_WRITE == MPIT_ERR_NOWRITE);
}

TEST_CASE("strings are truncated to fit, and their full length is returned") {
  u64 value = 0;
  const Library library("");
  const Tool tool;
  const std::string name = "caf\xe9 " + make_unique_name();  // no encoding is assumed
  const int index = library.perfvar(Declaration(name.c_str()).at(&value));
  const auto full = static_cast<int>(name.size()) + 1;

  for (int given = 0; given <= full + 1; ++given) {
    std::string buffer(32, '#');
    std::string expected = given ? name.substr(0, given - 1) + '\0' : "";
    expected.resize(32, '#');
    int length = given;
    OK(perfvar_name(index, buffer.data(), &length));
    CHECK(buffer == expected);
    CHECK(length == full);
  }

  int length = 3;
  OK(perfvar_name(index, nullptr, &length));
  CHECK(length == full);
  std::string buffer = "####";
  OK(perfvar_name(index, buffer.data(), nullptr));
  length = -1;
  CHECK(perfvar_name(index, buffer.data(), &length) == MPIT_ERR_INVALID);
  CHECK(buffer == "####");

  length = 4;
  OK(MPIT_Perfvar_get_info(index, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                           buffer.data(), &length, nullptr, nullptr));
  CHECK(buffer == std::string("\0###", 4));  // a missing description
  CHECK(length == 1);
}

TEST_CASE("predefined datatypes have their C sizes") {
  const Tool tool;
  const std::vector<std::pair<MPIT_Datatype, size_t>> types{{MPIT_LOGICAL, sizeof(int)},
                                                            {MPIT_BYTE, 1},
                                                            {MPIT_SHORT, sizeof(short)},
                                                            {MPIT_INT, sizeof(int)},
                                                            {MPIT_LONG, sizeof(long)},
                                                            {MPIT_LONG_LONG, sizeof(long long)},
                                                            {MPIT_CHAR, 1},
                                                            {MPIT_FLOAT, sizeof(float)},
                                                            {MPIT_DOUBLE, sizeof(double)},
                                                            {MPIT_UNSIGNED, sizeof(unsigned)},
                                                            {MPIT_UNSIGNED_LONG, sizeof(long)},
                                                            {MPIT_UNSIGNED_LONG_LONG, sizeof(u64)}};
  for (const auto &[type, expected] : types) {
    int answer = -1;
    OK(MPIT_Datatype_get_size(type, &answer));
    CHECK(answer == static_cast<int>(expected));
    OK(MPIT_Datatype_get_class(type, &answer));
    CHECK(answer == MPIT_DATATYPECLASS_PREDEFINED);
    CHECK(MPIT_Datatype_enum_get_info(type, nullptr, nullptr, nullptr) == MPIT_ERR_PREDEFINED);
  }
}

TEST_CASE("an enumeration is numbered from 0, whatever its provider's values") {
  int mode = 30;
  const Library library;
  const Tool tool;
  const std::array names{"auto", "ring", "tree"};
  const std::array values{-1, 30, 2};
  const MPIT_Datatype type = mpit_publish_enum(library, "modes", 3, names.data(), values.data());

  std::array<char, 32> name{};
  int length = name.size();
  int answer = 0;
  OK(MPIT_Datatype_get_class(type, &answer));
  CHECK(answer == MPIT_DATATYPECLASS_ENUMERATION);
  OK(MPIT_Datatype_get_size(type, &answer));
  CHECK(answer == sizeof(int));
  OK(MPIT_Datatype_enum_get_info(type, &answer, name.data(), &length));
  CHECK(answer == 3);
  CHECK(name.data() == library.full("modes"));
  OK(MPIT_Datatype_enum_get_item(type, 2, name.data(), &length));
  CHECK(name.data() == std::string("tree"));

  const ControlHandle control(
      library.controlvar(Declaration("mode").at(&mode).typed(type).flagged(MPIT_PERMANENT)));
  const Session session;
  const PerfvarHandle state = session.allocate(
      library.perfvar(Declaration("state", MPIT_PERFVAR_CLASS_STATE).at(&mode).typed(type)));
  CHECK(control.value() == 1);
  OK(control.write(0));
  CHECK(mode == -1);
  CHECK(state.value<int>() == 0);
  for (const int list_out_of_range : {-1, 3, 30})
    CHECK(control.write(list_out_of_range) == MPIT_ERR_INVALID);
  mode = 99;
  CHECK(control.read(&answer) == MPIT_ERR_INVALIDITEM);
}

TEST_CASE("verbosities ascend, and the draft's names for bindings are the resource types") {
  const std::array ladder{
      MPIT_VERBOSITY_USER_BASIC,   MPIT_VERBOSITY_USER_DETAILED,   MPIT_VERBOSITY_USER_VERBOSE,
      MPIT_VERBOSITY_TUNER_BASIC,  MPIT_VERBOSITY_TUNER_DETAILED,  MPIT_VERBOSITY_TUNER_VERBOSE,
      MPIT_VERBOSITY_MPIDEV_BASIC, MPIT_VERBOSITY_MPIDEV_DETAILED, MPIT_VERBOSITY_MPIDEV_VERBOSE};
  CHECK(std::adjacent_find(ladder.begin(), ladder.end(), std::greater_equal()) == ladder.end());
  STATIC_REQUIRE(MPIT_BIND_GLOBAL == MPIT_MPI_RESOURCE_TYPE_GLOBAL);
  STATIC_REQUIRE(MPIT_BIND_MPI_WINDOW == MPIT_MPI_RESOURCE_TYPE_WINDOW);
  STATIC_REQUIRE(MPIT_COUNT_VARIES < 0);
}

TEST_CASE("a variable is described as it was declared, from a copy of the declaration") {
  const Library library;
  const Tool tool;
  std::string given = "bytes";
  const int index =
      library.perfvar(Declaration(given.c_str(), aggregate_class, given.c_str())
                          .in(MPIT_MPI_RESOURCE_TYPE_WINDOW, 8)
                          .typed(MPIT_FLOAT)
                          .flagged(MPIT_CONTINUOUS)
                          .with(&mpit_variable::count, 5)
                          .with(&mpit_variable::verbosity, MPIT_VERBOSITY_TUNER_BASIC));
  given = "other";
  std::array<char, 32> name{};
  std::array<char, 32> description{};
  int name_length = 32, description_length = 32, verbosity = 0, varclass = 0, count = 0, bind = 0;
  MPIT_Datatype type = MPIT_DATATYPE_NULL;
  MPIT_Perfvar_attributes attributes{};
  OK(MPIT_Perfvar_get_info(index, name.data(), &name_length, &verbosity, &varclass, &type, &count,
                           description.data(), &description_length, &bind, &attributes));
  CHECK(name.data() == library.full("bytes"));
  CHECK(description.data() == std::string("bytes"));
  CHECK(verbosity == MPIT_VERBOSITY_TUNER_BASIC);
  CHECK(varclass == aggregate_class);
  CHECK(type == MPIT_FLOAT);
  CHECK(count == 5);
  CHECK(bind == MPIT_BIND_MPI_WINDOW);
  int flag = -1;
  OK(MPIT_Perfvar_attr_get_readonly(attributes, &flag));
  CHECK(flag == 0);
  OK(MPIT_Perfvar_attr_get_continuous(attributes, &flag));
  CHECK(flag == 1);
}

TEST_CASE("indices only grow, and every name maps to its index") {
  const Library library;
  const Tool tool;
  const int first = registry_size()[MPIT_KIND_PERFVAR];
  for (int i = 0; i < 3000; ++i) library.counter(std::to_string(i).c_str(), "");
  REQUIRE(registry_size()[MPIT_KIND_PERFVAR] == first + 3000);
  CHECK(library.find_perfvar("2999") == first + 2999);
  int stale_reads = 0;
  for (int index = 0; index < first + 3000; ++index) {
    std::array<char, 1100> name{};
    int length = name.size();
    int found = -1;
    perfvar_name(index, name.data(), &length);
    MPIT_Perfvar_get_index(name.data(), &found);
    stale_reads += found != index;
  }
  CHECK(stale_reads == 0);
}

TEST_CASE("a dotted name creates its categories, which can be described before or after") {
  const Library library;
  const Tool tool;
  const int described_first = library.category("queue", "The queues");
  library.level("queue.posted.length", "");
  library.control("limit", 1, "");
  const int root = find_category(library.name);
  const int posted = find_category(library.full("queue.posted"));

  CHECK(members(MPIT_Category_get_categories, root) == std::vector{described_first});
  CHECK(members(MPIT_Category_get_categories, described_first) == std::vector{posted});
  CHECK(members(MPIT_Category_get_perfvars, posted).size() == 3);
  CHECK(members(MPIT_Category_get_controlvars, root) ==
        std::vector{library.find_controlvar("limit")});
  CHECK(category_description(described_first) == "The queues");
  CHECK(category_description(root).empty());
  CHECK(library.category("", "Everything") == root);
  CHECK(category_description(root) == "Everything");
  CHECK(library.category("", "Again") == -1);
  CHECK(library.category("", nullptr) == root);
}

TEST_CASE("unprefixed names create no categories") {
  const Library library("");
  const auto before = registry_size();
  library.counter((make_unique_name() + ".a.b").c_str(), "");
  CHECK(library.reason().empty());
  CHECK(registry_size()[MPIT_KIND_CATEGORY] == before[MPIT_KIND_CATEGORY]);
}

TEST_CASE("at most len members are written, and a member may be in several categories") {
  const Library library;
  const Tool tool;
  library.control("a.limit", 1, "");
  library.counter("a.x", "");
  library.counter("a.y", "");
  const int inner = library.category("a.inner", "");
  const int a = find_category(library.full("a"));
  const int x = library.find_perfvar("a.x");

  std::array<int, 3> counts{};
  OK(MPIT_Category_get_info(a, nullptr, nullptr, nullptr, nullptr, &counts[0], &counts[1],
                            &counts[2]));
  CHECK(counts == std::array{1, 2, 1});
  std::array indices{-1, -1, -1, -1, -1};
  OK(MPIT_Category_get_perfvars(a, 1, indices.data()));
  CHECK(indices == std::array{x, -1, -1, -1, -1});
  OK(MPIT_Category_get_perfvars(a, 0, nullptr));

  std::array kinds{-1, -1, -1, -1, -1};
  const int limit = library.find_controlvar("a.limit");
  OK(MPIT_Category_get_contents(a, 2, kinds.data(), indices.data()));
  CHECK(indices == std::array{limit, x, -1, -1, -1});
  OK(MPIT_Category_get_contents(a, 5, kinds.data(), indices.data()));
  CHECK(indices == std::array{limit, x, x + 1, inner, -1});
  CHECK(kinds == std::array<int, 5>{MPIT_KIND_CONTROLVAR, MPIT_KIND_PERFVAR, MPIT_KIND_PERFVAR,
                                    MPIT_KIND_CATEGORY, -1});

  for (const int category : {inner, inner, a})
    OK(mpit_category_add(library, category, MPIT_KIND_PERFVAR, x));
  CHECK(members(MPIT_Category_get_perfvars, inner) == std::vector{x});
  CHECK(members(MPIT_Category_get_perfvars, a) == std::vector{x, x + 1});
}

TEST_CASE("no category may contain itself") {
  const Library library;
  const Tool tool;
  const int leaf = library.category("a.b.c", "");
  const int root = find_category(library.name);
  CHECK(mpit_category_add(library, leaf, MPIT_KIND_CATEGORY, root) == MPIT_ERR_CYCLE);
  CHECK(mpit_category_add(library, leaf, MPIT_KIND_CATEGORY, root) == MPIT_ERR_CYCLE);
  CHECK(mpit_category_add(library, leaf, MPIT_KIND_CATEGORY, leaf) == MPIT_ERR_CYCLE);
  CHECK(contains(library.reason(), library.full("a.b.c") + " would create a cycle"));
  CHECK(members(MPIT_Category_get_categories, leaf).empty());
  OK(mpit_category_add(library, root, MPIT_KIND_CATEGORY, leaf));  // a diamond is no cycle
}

TEST_CASE("a cycle through 20,000 categories is found") {
  const Library library("");
  const std::string stem = make_unique_name() + "_";
  std::vector<int> chain(20000);
  for (size_t i = 0; i < chain.size(); ++i)
    chain[i] = library.category((stem + std::to_string(i)).c_str(), "");
  for (size_t i = 1; i < chain.size(); ++i)
    mpit_category_add(library, chain[i - 1], MPIT_KIND_CATEGORY, chain[i]);
  CHECK(library.reason().empty());
  CHECK(mpit_category_add(library, chain.back(), MPIT_KIND_CATEGORY, chain[0]) == MPIT_ERR_CYCLE);
}
