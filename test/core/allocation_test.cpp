// Each allocation fails in turn.
#include <thread>

#include "allocation_failure.hpp"
#include "sums.hpp"

TEST_CASE("a declaration that runs out of memory changes nothing, and can be repeated") {
  int limit = 1;
  mpit_level level{};
  mpit_provider provider = nullptr;
  const std::string name = make_unique_name() + "_with_a_long_name";
  const auto unless = [&](bool failed) {
    return failed ? mpit_provider_error(provider, nullptr) : MPIT_SUCCESS;
  };
  const auto has_reason = [&] {
    const char *reason = nullptr;
    mpit_provider_error(provider, &reason);
    REQUIRE(contains(reason, "out of memory"));
  };
  const auto declare = [&](const std::function<bool()> &fails) {
    CHECK(fail_each_allocation([&] { return unless(fails()); }, has_reason) > 0);
  };

  CHECK(fail_each_allocation([&] {
          return (provider = mpit_provider_create(name.c_str())) ? MPIT_SUCCESS : MPIT_ERR_MEMORY;
        }) > 0);
  setenv(("P" + name.substr(1, name.find('_')) + "WITH_A_LONG_NAME_A_B_LIMIT").c_str(), "7", 1);
  const Declaration control =
      Declaration("a.b.limit", 0, "A description too long for the small-string buffer")
          .at(&limit)
          .flagged(MPIT_FROM_ENVIRONMENT);
  CHECK(
      fail_each_allocation([&] { return unless(mpit_publish_controlvar(provider, &control) < 0); },
                           [&] { REQUIRE(limit == 1); }) > 0);
  CHECK(limit == 7);

  const Declaration queue = Declaration("c.d.queue").at(&level);
  const Declaration current = Declaration("e.f.current").at(&limit);
  const std::array items{"an item with a long name", "another"};
  int category = -1;
  declare([&] { return mpit_publish_level(provider, &queue) < 0; });
  declare([&] { return mpit_publish_perfvar(provider, &current) < 0; });
  declare([&] { return !mpit_publish_enum(provider, "items", 2, items.data(), nullptr); });
  declare([&] { return !mpit_counter_create(provider, "g.sends", "").cell; });
  declare([&] { return !mpit_timer_create(provider, "h.waiting", "").ticks.cell; });
  declare([&] { return !mpit_control_create(provider, "i.retries", 1, "").value; });
  declare([&] { return (category = mpit_publish_category(provider, "j.k.l", "")) < 0; });
  declare([&] { return mpit_category_add(provider, category, MPIT_KIND_CATEGORY, category - 3); });
  declare([&] { return mpit_provider_on_refresh(provider, [](void *) {}, nullptr); });
  declare([&] { return mpit_provider_on_init(provider, [](void *) { return 0; }, nullptr); });
  declare(
      [&] { return mpit_provider_set_environment_prefixes(provider, "A_LONG_PREFIX_,ANOTHER_"); });
  declare([&] {
    return mpit_own_objects(
        provider, [](void *, const void *, int) { return MPIT_MPI_RESOURCE_NULL; }, nullptr,
        nullptr);
  });

  const Tool tool;
  int members = 0;
  OK(MPIT_Category_get_info(category, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                            &members));
  CHECK(members == 1);
  OK(mpit_provider_retire(provider));
}

TEST_CASE("a tool that runs out of memory gets an error, and its handles stay valid") {
  const Tool tool;
  std::vector<std::unique_ptr<Sum>> sums;
  sums.reserve(all_storage_kinds.size());
  for (const StorageKind storage_kind : all_storage_kinds)
    sums.push_back(std::make_unique<Sum>(storage_kind));
  const Library library;
  library.control("limit", 1, "");
  const int control_index = library.find_controlvar("limit");
  const Session session;
  const PerfvarHandle steady = session.started(sums[0]->index);
  sums[0]->add(3);

  // Enough that each table has to grow.
  std::array<int, 5> failures{};
  for (int i = 0; i < 600; ++i) {
    Sum &sum = *sums[1 + i % (sums.size() - 1)];
    PerfvarHandle perfvar_handle{};
    MPIT_Controlvar_handle control = MPIT_CONTROLVAR_HANDLE_NULL;
    MPIT_Watch watch = MPIT_WATCH_NULL;
    MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL;
    failures[0] +=
        fail_each_allocation([&] { return MPIT_Perfvar_session_create(&perfvar_handle.session); });
    failures[1] += fail_each_allocation(
        [&] {
          return MPIT_Perfvar_handle_allocate(perfvar_handle.session, sum.index, sum.resource,
                                              &perfvar_handle.handle);
        },
        [&] { REQUIRE(perfvar_handle.handle == MPIT_PERFVAR_HANDLE_NULL); });
    failures[2] += fail_each_allocation(
        [&] { return MPIT_Controlvar_handle_allocate(control_index, 0, &control); });
    failures[3] +=
        fail_each_allocation([&] { return MPIT_Finalize_watch([](void *) {}, nullptr, &watch); });
    failures[4] += fail_each_allocation(
        [&] { return mpit_object_create(MPIT_BIND_MPI_FILE, &sum, &resource); });
    OK(perfvar_handle.start());
    sum.add(2);
    REQUIRE(sum.read(perfvar_handle) == 2);
  }
  CHECK(std::count(failures.begin(), failures.end(), 0) == 0);
  CHECK(steady.value() == 3);
}

TEST_CASE("reading or writing a large value reports an allocation failure") {
  std::vector<u64> values(5000);
  int demand = 0;
  std::function<int(void *, void *)> get = [&](void *, void *out) {
    std::copy(values.begin(), values.end(), static_cast<u64 *>(out));
    return MPIT_SUCCESS;
  };
  const Library library;
  const Tool tool;
  const Session session;
  const int index = library.perfvar(Declaration("sums", counter_class)
                                        .from(get)
                                        .flagged(MPIT_CONTINUOUS)
                                        .with(&mpit_variable::count, 5000)
                                        .with(&mpit_variable::demand, &demand));
  const ControlHandle control(library.controlvar(Declaration("table").at(values.data(), 5000)));
  PerfvarHandle perfvar_handle{session.id, MPIT_PERFVAR_HANDLE_NULL};
  CHECK(fail_each_allocation(
            [&] {
              return MPIT_Perfvar_handle_allocate(session.id, index, 0, &perfvar_handle.handle);
            },
            [&] { REQUIRE(demand == 0); }) >= 4);
  std::vector<u64> buffer(5000, 6);
  CHECK(fail_each_allocation([&] { return MPIT_Controlvar_write(control.handle, buffer.data()); },
                             [&] { REQUIRE(values[0] == 0); }) == 1);
  buffer.assign(5000, 0);
  CHECK(fail_each_allocation([&] { return perfvar_handle.readreset(buffer.data()); }) == 1);
  CHECK(buffer == values);
}

TEST_CASE("counting, reading, freeing and finalizing allocate no memory") {
  OK(MPIT_Init());
  Sum sum(GENERATE(from_range(all_storage_kinds)));
  const Session session;
  const PerfvarHandle perfvar_handle = session.started(sum.index, sum.resource);
  u64 taken = 0;
  int code = -1;
  std::thread([&] {  // a new thread, with no cells of its own
    remaining_allocations = 0;
    sum.add(4);
    destroy_object(sum.resource);
    sum.library.retire();
    taken = sum.read_and_reset(perfvar_handle);
    code = MPIT_Finalize();
    remaining_allocations = -1;
  })
      .join();
  CHECK(taken == 4);
  OK(code);
}
