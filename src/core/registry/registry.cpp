#include "core/registry/registry.hpp"

#include <climits>
#include <unordered_set>
#include <vector>

#include "core/registry/acyclic_graph.hpp"
#include "core/registry/names.hpp"

namespace mpit::core {

constinit std::array<Catalog, enumeration_kind + 1> catalogs;

namespace {

/// The category state that only writers need.
struct Hierarchy {
  AcyclicGraph nesting;
  std::unordered_set<uint64_t> added_members;  // added by mpit_category_add
};

constinit Hierarchy *hierarchy = nullptr;
constinit std::atomic<int> category_version{0};

/// Under the lock. MPI_T's update number must not wrap around.
void increment_category_version() {
  if (const int last = category_version.load(relaxed); last < INT_MAX)
    category_version.store(last + 1, release);
}

/// Reserves `more` categories, an arc for each, and one more arc.
void reserve_categories(int more) {
  if (!hierarchy) hierarchy = new Hierarchy;
  catalogs[MPIT_KIND_CATEGORY].reserve(more);
  hierarchy->nesting.reserve(catalogs[MPIT_KIND_CATEGORY].size() + more, more + 1);
}

/// Publishes an entry whose capacity is reserved, as a member of `parent_category` if that is not
/// null.
void commit(int kind, std::unique_ptr<Entry> entry, Category *parent_category) {
  const int index = catalogs[kind].size();
  if (parent_category) entry->parent_category = parent_category->index;
  catalogs[kind].add(std::move(entry));
  if (parent_category) parent_category->members[kind].push(index);
  if (parent_category && kind == MPIT_KIND_CATEGORY)
    hierarchy->nesting.add_arc(parent_category->index, index);
  if (parent_category || kind == MPIT_KIND_CATEGORY) increment_category_version();
}

/// The categories that a dotted name implies. The inner ones may not exist yet.
class Ancestors {
 public:
  Ancestors(const Entry &entry, int kind) {
    if (entry.provider->name().empty() || kind == enumeration_kind) return;
    std::string_view name = entry.name;
    for (size_t dot = 0; !existing_ && (dot = name.rfind('.')) != std::string_view::npos;) {
      name = name.substr(0, dot);
      existing_ = static_cast<Category *>(catalogs[MPIT_KIND_CATEGORY].find(name));
      if (existing_) break;
      auto &category = missing_.emplace_back(std::make_unique<Category>());
      category->name = name;
      category->provider = entry.provider;
    }
  }

  /// Reserves the missing categories, and `count` members of the innermost.
  void reserve(int kind, int count) {
    reserve_categories(static_cast<int>(missing_.size()) +
                       (kind == MPIT_KIND_CATEGORY ? count : 0));
    for (auto &category : missing_) {
      category->members[kind].reserve(count);
      kind = MPIT_KIND_CATEGORY;
      count = 1;
    }
    if (existing_) existing_->members[kind].reserve(count);
  }

  /// Publishes the missing categories, and returns the innermost of all, if there is one.
  Category *create() {
    for (; !missing_.empty(); missing_.pop_back()) {
      Category *inner = missing_.back().get();
      commit(MPIT_KIND_CATEGORY, std::move(missing_.back()), existing_);
      existing_ = inner;
    }
    return existing_;
  }

 private:
  Category *existing_ = nullptr;
  std::vector<std::unique_ptr<Category>> missing_;  // innermost first
};

bool can_replace_all(int kind, std::span<std::unique_ptr<Entry>> entries) {
  const Entry *first = catalogs[kind].find(entries.front()->name);
  int index = first ? first->index : -1;
  return std::ranges::all_of(
      entries, [&](const auto &entry) { return entry->can_replace(catalogs[kind].at(index++)); });
}

int publish_locked(int kind, std::span<std::unique_ptr<Entry>> entries) {
  const auto count = static_cast<int>(entries.size());
  require(!entries.front()->provider->is_retired(), "the provider has retired");
  if (can_replace_all(kind, entries)) {
    int last = 0;
    for (auto &entry : entries) last = catalogs[kind].replace(std::move(entry));
    return last + 1 - count;
  }
  for (const auto &entry : entries)
    if (catalogs[kind].find(entry->name))
      throw DeclarationError{MPIT_ERR_INVALIDNAME,
                             "the name " + make_excerpt(entry->name) + " is already published"};
  Ancestors ancestors(*entries.front(), kind);
  ancestors.reserve(kind, count);
  catalogs[kind].reserve(count);

  Category *parent_category = ancestors.create();
  const int first = catalogs[kind].size();
  for (auto &entry : entries) commit(kind, std::move(entry), parent_category);
  return first;
}

}  // namespace

Category::~Category() {
  for (auto &of_kind : members) of_kind.discard();
}

int get_category_version() { return category_version.load(acquire); }

void set_identity(Entry &entry, Provider &provider, const char *name, const char *description) {
  require(name && *name, "the name is null or empty", MPIT_ERR_INVALIDNAME);
  entry.provider = &provider;
  entry.name = make_full_name(provider.name(), name);
  entry.description = copy_description(description);
}

int publish(int kind, std::span<std::unique_ptr<Entry>> entries) {
  const GlobalLock lock;
  return publish_locked(kind, entries);
}

int publish(int kind, std::unique_ptr<Entry> entry) { return publish(kind, {&entry, 1}); }

int publish_category(Provider &provider, const char *name, const char *description) {
  auto category = std::make_unique<Category>();
  category->provider = &provider;
  category->name = make_full_name(provider.name(), name);
  category->description = copy_description(description);
  category->described = description != nullptr;

  const GlobalLock lock;
  auto *existing = static_cast<Category *>(catalogs[MPIT_KIND_CATEGORY].find(category->name));
  if (existing && !description) return existing->index;
  if (existing && !existing->described) {
    existing->description = std::move(category->description);
    existing->described.store(true, release);
    increment_category_version();
    return existing->index;
  }
  if (existing && existing->provider->is_retired()) return existing->index;
  std::unique_ptr<Entry> entry = std::move(category);
  return publish_locked(MPIT_KIND_CATEGORY, {&entry, 1});
}

void add_to_category(int category, int kind, int index) {
  Category *parent = find_category(category);
  require(parent, "category is not a valid index", MPIT_ERR_INVALIDCATEGORY);
  require(kind >= 0 && kind < member_kinds, "kind must be an MPIT_KIND_* constant");
  const Entry *member = catalogs[kind].at(index);
  require(member, "index is not valid for this kind", MPIT_ERR_INVALIDINDEX);
  if (member->parent_category == category) return;

  const GlobalLock lock;
  reserve_categories(0);
  parent->members[kind].reserve(1);
  const auto key = (static_cast<uint64_t>(category) * member_kinds + kind) << 32 | index;
  if (!hierarchy->added_members.insert(key).second) return;
  if (kind == MPIT_KIND_CATEGORY && !hierarchy->nesting.add_arc(category, index)) {
    hierarchy->added_members.erase(key);
    throw DeclarationError{MPIT_ERR_CYCLE, "adding " + make_excerpt(member->name) + " to " +
                                               make_excerpt(parent->name) +
                                               " would create a cycle"};
  }
  parent->members[kind].push(index);
  increment_category_version();
}

}  // namespace mpit::core
