// Each allocation of the event functions fails in turn.
#include "core/allocation_failure.hpp"
#include "tool.hpp"

namespace {

// Converts to the MPIT_* code that the allocation test helper expects.
int draft_code(int code) {
  if (code == MPI_SUCCESS) return MPIT_SUCCESS;
  return code == MPI_T_ERR_MEMORY ? MPIT_ERR_MEMORY : MPIT_ERR_INVALID;
}

void count_call(MPI_T_event_instance, MPI_T_event_registration, MPI_T_cb_safety, void *calls) {
  ++*static_cast<int *>(calls);
}

}  // namespace

TEST_CASE_METHOD(Tool, "event functions return an error when memory runs out, and lose nothing") {
  OK(MPIT_Init());
  mpit_provider provider = mpit_provider_create("failing");
  mpit_event event{};
  int index = -1;
  CHECK(fail_each_allocation(
            [&] {
              const bool published =
                  mpit_event_create(provider, &event, "an_event_with_a_long_name", MPIT_BIND_GLOBAL,
                                    "int a, int b", "") >= 0;
              return published ? MPIT_SUCCESS : mpit_provider_error(provider, nullptr);
            },
            [&] {
              REQUIRE(MPI_T_event_get_index("failing.an_event_with_a_long_name", &index) ==
                      MPI_T_ERR_INVALID_NAME);
            }) > 0);

  MPI_Info info = MPI_INFO_NULL;
  OK(MPI_Info_create(&info));
  MPI_T_event_registration registration{};
  CHECK(fail_each_allocation(
            [&] {
              return draft_code(
                  MPI_T_event_handle_alloc(event.index, nullptr, info, &registration));
            },
            [&] { REQUIRE(event.listeners == 0); }) > 0);

  MPIT_Event_listener listener{};
  const auto ignore = [](MPIT_Event_instance, void *) {};
  CHECK(fail_each_allocation(
            [&] { return MPIT_Event_listen(event.index, 0, 0, ignore, nullptr, &listener); },
            [&] { REQUIRE(event.listeners == 1); }) > 0);
  CHECK(fail_each_allocation(
            [&] { return MPIT_Event_listener_free(&listener, nullptr, nullptr); }) == 0);
  MPIT_Tool tool{};
  CHECK(fail_each_allocation([&] { return MPIT_Tool_attach(&tool); }) > 0);
  CHECK(fail_each_allocation([&] { return MPIT_Tool_detach(&tool); }) == 0);

  int old_calls = 0, new_calls = 0;
  const int data[2] = {};
  const auto set_callback = [&](int *calls) {
    return draft_code(MPI_T_event_register_callback(registration, MPI_T_CB_REQUIRE_NONE, info,
                                                    calls, count_call));
  };
  const auto raise = [&] { mpit_raise(event.index, 0, MPIT_REQUIRE_NONE, data); };
  OK(set_callback(&old_calls));
  const int failures = fail_each_allocation([&] { return set_callback(&new_calls); }, raise);
  CHECK((failures > 0 && old_calls == failures));

  // Raising and freeing need no memory at all.
  CHECK(fail_each_allocation([&] {
          raise();
          return draft_code(MPI_T_event_handle_free(registration, nullptr, nullptr));
        }) == 0);
  CHECK(new_calls == 1);
  OK(MPI_Info_free(&info));
  OK(MPIT_Finalize());
  mpit_provider_retire(provider);
}
