// Seeded random operations, compared with simple reference models.
#include <random>
#include <set>

#include "sums.hpp"

namespace {

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  size_t below(size_t limit) { return engine_() % limit; }

 private:
  std::mt19937 engine_;
};

/// Sessions and handles, on a sum of each storage kind and on a level's watermarks. The model
/// updates every started handle at every change.
class Sessions {
 public:
  explicit Sessions(unsigned seed) : random_(seed), level_(library_.level("level", "")) {
    for (const StorageKind storage_kind : all_storage_kinds)
      sums_.push_back(std::make_unique<Sum>(storage_kind));
    create_session();
  }

  void step() {
    const size_t choice = random_.below(100);
    if (choice < 2) return create_session();
    if (choice < 3) return free_session();
    if (choice < 12 || handles_.empty()) return allocate();
    if (choice < 30) return add();
    if (choice < 45) return move_level();
    if (choice < 50) return operate_on_all();
    operate(recent(handles_));
  }

  void check_all() {
    for (const Handle &handle : handles_)
      if (expected(handle) == MPIT_SUCCESS) REQUIRE(read(handle) == handle.value);
  }

 private:
  enum Operation { start, stop, reset, readreset, write, read_only, free, operations };

  struct ModelSession {
    MPIT_Perfvar_session id;
    bool live;
  };

  struct Handle {
    PerfvarHandle perfvar_handle;
    size_t session;
    Sum *sum;  // null for a watermark
    bool high;
    u64 value;
    bool live = true, started = false, untouched = true;
  };

  template <class T>
  T &recent(std::vector<T> &all) {
    return all[all.size() - 1 - random_.below(std::min<size_t>(all.size(), 4 + all.size() / 4))];
  }

  int expected(const Handle &handle) const {
    if (!sessions_[handle.session].live) return MPIT_ERR_INVALIDSESSION;
    return handle.live ? MPIT_SUCCESS : MPIT_ERR_INVALIDHANDLE;
  }

  static u64 read(const Handle &handle) {
    return handle.sum ? handle.sum->read(handle.perfvar_handle) : handle.perfvar_handle.value();
  }

  void create_session() {
    sessions_.push_back({MPIT_PERFVAR_SESSION_NULL, true});
    OK(MPIT_Perfvar_session_create(&sessions_.back().id));
  }

  void free_session() {
    ModelSession &session = recent(sessions_);
    MPIT_Perfvar_session copy = session.id;
    REQUIRE(MPIT_Perfvar_session_free(&copy) ==
            (session.live ? MPIT_SUCCESS : MPIT_ERR_INVALIDSESSION));
    session.live = false;
  }

  void allocate() {
    ModelSession &session = recent(sessions_);
    Sum *sum = random_.below(3) ? sums_[random_.below(sums_.size())].get() : nullptr;
    const bool high = random_.below(2);
    const int index = sum ? sum->index : library_.find_perfvar(high ? "level_high" : "level_low");
    PerfvarHandle perfvar_handle{session.id, MPIT_PERFVAR_HANDLE_NULL};
    REQUIRE(MPIT_Perfvar_handle_allocate(session.id, index, sum ? sum->resource : 0,
                                         &perfvar_handle.handle) ==
            (session.live ? MPIT_SUCCESS : MPIT_ERR_INVALIDSESSION));
    if (session.live)
      handles_.push_back({perfvar_handle, static_cast<size_t>(&session - sessions_.data()), sum,
                          high, sum ? 0 : current_});
  }

  void add() {
    Sum &sum = *sums_[random_.below(sums_.size())];
    const u64 amount = random_.below(1000);
    sum.add(amount);
    for (Handle &handle : handles_)
      if (handle.sum == &sum && handle.started) handle.value += amount;
  }

  void follow_level(Handle &handle) const {
    if (handle.sum || !handle.started) return;
    handle.value =
        handle.high ? std::max(handle.value, current_) : std::min(handle.value, current_);
  }

  void move_level() {
    const u64 next = random_.below(100);
    if (random_.below(2))
      level_.set(next);
    else
      level_.add(static_cast<int64_t>(next - current_));
    current_ = next;
    for (Handle &handle : handles_) follow_level(handle);
  }

  void apply_to_model(Handle &handle, Operation operation, u64 written) const {
    const u64 initial = handle.sum ? 0 : current_;
    if (operation == free) handle.live = false;
    if (operation == stop) handle.started = false;
    if (operation == free || operation == stop || operation == read_only) return;
    if (operation != start || handle.untouched)
      handle.value = operation == write ? written : initial;
    handle.started |= operation == start;
    handle.untouched = false;
    follow_level(handle);
  }

  static int apply(PerfvarHandle perfvar_handle, Operation operation) {
    return operation == start  ? perfvar_handle.start()
           : operation == stop ? perfvar_handle.stop()
           : operation == free ? perfvar_handle.free()
                               : perfvar_handle.reset();
  }

  void operate_on_all() {
    const ModelSession &session = recent(sessions_);
    const auto operation = static_cast<Operation>(random_.below(readreset));
    REQUIRE(apply({session.id, MPIT_PERFVAR_ALL_HANDLES}, operation) ==
            (session.live ? MPIT_SUCCESS : MPIT_ERR_INVALIDSESSION));
    for (Handle &handle : handles_)
      if (handle.perfvar_handle.session == session.id) apply_to_model(handle, operation, 0);
  }

  void operate(Handle &handle) {
    auto operation = static_cast<Operation>(random_.below(operations));
    if (operation == free && random_.below(3)) operation = start;
    const int code = expected(handle);
    const u64 written = random_.below(100);
    if (operation == write) {
      REQUIRE((handle.sum ? handle.sum->write(handle.perfvar_handle, written)
                          : handle.perfvar_handle.write(written)) == code);
    } else if (operation != readreset && operation != read_only) {
      REQUIRE(apply(handle.perfvar_handle, operation) == code);
    } else if (code != MPIT_SUCCESS) {
      u64 unchanged = 0;
      REQUIRE(handle.perfvar_handle.read(&unchanged) == code);
    } else if (operation == readreset) {
      REQUIRE((handle.sum ? handle.sum->read_and_reset(handle.perfvar_handle)
                          : handle.perfvar_handle.read_and_reset()) == handle.value);
    } else {
      REQUIRE(read(handle) == handle.value);
    }
    if (code == MPIT_SUCCESS) apply_to_model(handle, operation, written);
  }

  Random random_;
  Library library_;
  mpit::Level level_;
  u64 current_ = 0;
  std::vector<std::unique_ptr<Sum>> sums_;
  Tool tool_;
  std::vector<ModelSession> sessions_;
  std::vector<Handle> handles_;
};

bool reaches(const std::vector<std::set<int>> &children, int from, int to) {
  std::vector<bool> seen(children.size());
  for (std::vector pending{from}; !pending.empty();) {
    const int node = pending.back();
    pending.pop_back();
    if (node == to) return true;
    for (const int child : children[node])
      if (!seen[child]) pending.push_back(child);
    for (const int child : children[node]) seen[child] = true;
  }
  return false;
}

}  // namespace

TEST_CASE("sessions and handles agree with a model") {
  const unsigned seed = GENERATE(range(1U, 21U));
  CAPTURE(seed);
  const Tool tool;
  Sessions sessions(seed);
  for (int step = 1; step <= 3000; ++step) {
    sessions.step();
    if (step % 50 == 0) sessions.check_all();
  }
}

TEST_CASE("categories agree with a model") {
  const unsigned seed = GENERATE(range(1U, 31U));
  CAPTURE(seed);
  Random random(seed);
  const Library library("");
  const Tool tool;
  const int count = 5 + static_cast<int>(random.below(200));
  const int first = registry_size()[MPIT_KIND_CATEGORY];
  for (int i = 0; i < count; ++i) library.category(make_unique_name().c_str(), "");

  // Short forward arcs create the long paths on which the core's search exhausts its budget.
  std::vector<std::set<int>> children(count);
  for (int step = 0; step < 6 * count; ++step) {
    const auto parent = static_cast<int>(random.below(count));
    const auto child = static_cast<int>(random.below(4) ? (parent + 1 + random.below(3)) % count
                                                        : random.below(count));
    const bool cycle = reaches(children, child, parent);
    REQUIRE(mpit_category_add(library, first + parent, MPIT_KIND_CATEGORY, first + child) ==
            (cycle ? MPIT_ERR_CYCLE : MPIT_SUCCESS));
    if (!cycle) children[parent].insert(child);
  }
  for (int parent = 0; parent < count; ++parent) {
    std::vector<int> listed(count, -1);
    OK(MPIT_Category_get_categories(first + parent, count, listed.data()));
    std::erase(listed, -1);
    for (int &index : listed) index -= first;
    std::sort(listed.begin(), listed.end());
    REQUIRE(listed == std::vector(children[parent].begin(), children[parent].end()));
  }
}
