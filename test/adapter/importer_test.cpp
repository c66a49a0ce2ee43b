// The import of a library's variables and events, on a fake library.
#include "adapter/importer/importer.hpp"

#include <dlfcn.h>

#include <array>
#include <set>

#include "adapter/fake_library.hpp"
#include "adapter/library/library.hpp"
#include "standard/tool.hpp"

using fake::state;

namespace {

void *find_symbol(const char *name) { return dlsym(RTLD_DEFAULT, name); }

/// The importer asks the real library whether MPI is running.
struct WithFakeLibrary : Tool {
  WithFakeLibrary() {
    [[maybe_unused]] static auto *importer = [] {
      static mpit::loader::LoaderServices services{};
      services.find_function = services.find_variable = find_symbol;
      mpit::adapter::connect_library(services);
      return new mpit::adapter::importer::Importer(fake::find_function);
    }();
  }
};

}  // namespace

TEST_CASE_METHOD(WithFakeLibrary, "a library's control variables keep their names and properties") {
  const auto flag = VariableInfo::from_cvar("fake_flag");
  CHECK(flag.datatype == MPI_INT);
  CHECK(flag.scope == MPI_T_SCOPE_GROUP_EQ);
  CHECK(flag.verbosity == MPI_T_VERBOSITY_MPIDEV_ALL);
  CHECK(std::string(flag.desc) == "Fake");
  MPI_T_cvar_handle handle = cvar("fake_flag");
  int value = -1;
  OK(MPI_T_cvar_read(handle, &value));
  CHECK(value == 1);
  value = 0;
  OK(MPI_T_cvar_write(handle, &value));
  CHECK(!state.flag);

  MPI_Comm world = MPI_COMM_WORLD;
  handle = cvar("fake_per_comm", &world);
  value = 8;
  OK(MPI_T_cvar_write(handle, &value));
  value = -8;
  CHECK(MPI_T_cvar_write(handle, &value) == MPI_T_ERR_CVAR_SET_NOT_NOW);
  CHECK(read(handle) == 8);
}

TEST_CASE_METHOD(WithFakeLibrary,
                 "a variable that the library adds later appears, in its category") {
  int before = 0, after = 0;
  OK(MPI_T_category_changed(&before));
  state.has_late_variable = true;
  const int late = find_index(MPI_T_cvar_get_index, "fake_late");
  OK(MPI_T_category_changed(&after));
  CHECK(after > before);
  CHECK(members(MPI_T_category_get_cvars, "fake").at(2) == late);
  CHECK(members(MPI_T_category_get_pvars, "fake").size() == 3);
  CHECK(members(MPI_T_category_get_events, "fake").size() == 1);
}

TEST_CASE_METHOD(WithFakeLibrary, "two variables of one name are told apart in both APIs") {
  std::set<std::string> draft_names;
  OK(MPIT_Init());
  for (const int varclass : {MPI_T_PVAR_CLASS_LEVEL, MPI_T_PVAR_CLASS_COUNTER}) {
    const int index = find_pvar_index("fake_queue", varclass);
    CHECK(std::string(VariableInfo::from_pvar(index).name) == "fake_queue");
    char name[64];
    int length = sizeof name, found = -1;
    OK(MPIT_Perfvar_get_info(index, name, &length, nullptr, nullptr, nullptr, nullptr, nullptr,
                             nullptr, nullptr, nullptr));
    OK(MPIT_Perfvar_get_index(name, &found));
    CHECK(found == index);
    draft_names.insert(name);
  }
  OK(MPIT_Finalize());
  CHECK(draft_names.size() == 2);
  CHECK(read<int>(pvar("fake_state", MPI_T_PVAR_CLASS_GENERIC)) == 3);
}

TEST_CASE_METHOD(WithFakeLibrary,
                 "a library's handles do the work, and its refusals come through") {
  const int index = find_pvar_index("fake_queue", MPI_T_PVAR_CLASS_COUNTER);
  const int open_before = state.open_handles;
  MPI_T_pvar_handle handle = started("fake_queue", MPI_T_PVAR_CLASS_COUNTER);
  state.queue += 4;
  Count value = 0;
  CHECK(VariableInfo::from_pvar(index).atomic == 0);
  CHECK(MPI_T_pvar_readreset(session, handle, &value) == MPI_T_ERR_PVAR_NO_ATOMIC);
  CHECK(MPI_T_pvar_stop(session, MPI_T_PVAR_ALL_HANDLES) == MPI_T_ERR_PVAR_NO_STARTSTOP);
  CHECK(read(handle) == 4);
  OK(MPI_T_pvar_reset(session, handle));
  CHECK(read(handle) == 0);
  OK(MPI_T_pvar_session_free(&session));
  CHECK(state.open_handles == open_before);
}

TEST_CASE_METHOD(WithFakeLibrary,
                 "a library's bound handle is closed in time, and keeps its value") {
  using Two = std::array<Count, 2>;
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_T_pvar_handle handle = pvar("fake_queue", MPI_T_PVAR_CLASS_LEVEL, &world);
  CHECK(count == 2);
  const int open_before = state.open_handles;
  state.queue = 7;
  mpit::adapter::importer::detach_bound_handles();
  state.queue = 9;
  CHECK(state.open_handles == open_before - 2);
  CHECK(read<Two>(handle) == Two{7, 14});
}

TEST_CASE_METHOD(WithFakeLibrary,
                 "a library's event comes with its data, source, time and losses") {
  {
    Listener first("fake_arrival"), second("fake_arrival");
    CHECK(state.registrations == 1);
    first.action = [](MPI_T_event_instance instance) {
      MPI_Count bytes = 0;
      OK(MPI_T_event_read(instance, 1, &bytes));
      CHECK(bytes == MPI_Count{1} << 40);
    };
    fake::emit(-3, MPI_Count{1} << 40, 555);
    fake::drop(6);
    CHECK(first.received == Ints{-3});
    CHECK(second.timestamps == std::vector<MPI_Count>{555});
    CHECK(second.safety == MPI_T_CB_REQUIRE_MPI_RESTRICTED);
    CHECK((second.dropped == 6 && second.dropped_source == second.source));

    char name[32];
    int length = sizeof name;
    MPI_Count rate = 0;
    OK(MPI_T_source_get_info(first.source, name, &length, nullptr, nullptr, nullptr, &rate, nullptr,
                             nullptr));
    CHECK(std::string(name) == "fake_wire");
    CHECK(rate == 1000);
    CHECK(MPI_T_source_get_timestamp(first.source, &rate) == MPI_T_ERR_NOT_SUPPORTED);
  }
  CHECK(state.registrations == 0);
}
