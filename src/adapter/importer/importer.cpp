#include "adapter/importer/importer.hpp"

#include <new>

#include "adapter/importer/quirks.hpp"
#include "adapter/importer/variables.hpp"

namespace mpit::adapter::importer {

Importer::Importer(Lookup lookup) : lookup_(lookup), provider_(mpit_provider_create("")) {
  for (auto &source : sources_) source = -1;
  mpit_provider_on_refresh(
      provider_, [](void *self) { static_cast<Importer *>(self)->refresh(); }, this);
}

void Importer::initialize_tools() {
  const std::lock_guard lock(mutex_);
  connect();
}

void Importer::finalize_tools() {
  const std::lock_guard lock(mutex_);
  if (state_ != State::connected) return;
  state_ = State::finalized;
  functions_->is_finalized = true;
  detach_all_handles();
  for (Variable *variable : shared_variables_) freeze_variable(*variable);
  functions_->finalize();
}

bool Importer::connect() {
  if (state_ == State::unconnected) {
    functions_ = std::make_unique<ToolFunctions>(lookup_);
    if (!functions_->init_thread) return false;
    save_environment();
    int provided = 0;
    const bool has_succeeded =
        functions_->init_thread(get_tool_thread_level(), &provided) == MPI_SUCCESS;
    state_ = has_succeeded ? State::connected : State::failed;
    keep_components_loaded();
  }
  return state_ == State::connected;
}

bool Importer::has_failed() {
  const std::lock_guard lock(mutex_);
  return state_ == State::failed;
}

void Importer::retry_missing() {
  const std::lock_guard lock(mutex_);
  retry_ = true;
}

void Importer::refresh() {
  const std::lock_guard lock(mutex_);
  try {
    if (connect()) import_additions();
  } catch (const std::bad_alloc &) {
    retry_ = true;
  }
}

// Returns whether anything was published.
template <class Import>
bool Importer::import_kind(Indices &indices, int (*get_num)(int *), Import import) {
  int count = 0;
  if (!get_num || get_num(&count) != MPI_SUCCESS) return false;
  const int seen = static_cast<int>(indices.size());
  if (count > seen) indices.resize(count, -1);
  bool published = false;
  for (int i = retry_ ? 0 : seen; i < count; i++) {
    if (indices[i] >= 0) continue;
    indices[i] = import(i);
    published |= indices[i] >= 0;
  }
  return published;
}

void Importer::import_additions() {
  const ToolFunctions &functions = *functions_;
  int stamp = 0;
  functions.category_changed(&stamp);
  retry_ |= stamp != category_stamp_;

  import_kind(seen_sources_, functions.source_get_num,
              [&](int i) { return import_source(functions, provider_, i, sources_); });
  bool has_additions = import_kind(
      indices_[MPIT_KIND_CONTROLVAR], functions.cvar_get_num,
      [&](int i) { return import_controlvar(functions, provider_, i, shared_variables_); });
  has_additions |= import_kind(indices_[MPIT_KIND_PERFVAR], functions.pvar_get_num,
                               [&](int i) { return import_perfvar(functions, provider_, i); });
  has_additions |= import_kind(indices_[MPIT_KIND_EVENT], functions.event_get_num, [&](int i) {
    return import_event(functions, provider_, i, sources_);
  });
  has_additions |= import_kind(indices_[MPIT_KIND_CATEGORY], functions.category_get_num,
                               [&](int i) { return import_category(i); });

  if (has_additions || retry_)
    for (size_t i = 0; i < indices_[MPIT_KIND_CATEGORY].size(); i++)
      import_members(static_cast<int>(i));
  category_stamp_ = stamp;
  retry_ = false;
}

namespace {

struct CategoryInfo {
  Name name;
  Description description;
  int members[MPIT_KIND_EVENT + 1] = {};

  bool read(const ToolFunctions &functions, int index) {
    if (functions.category_get_info(index, name.data, &name.length, description.data,
                                    &description.length, &members[MPIT_KIND_CONTROLVAR],
                                    &members[MPIT_KIND_PERFVAR],
                                    &members[MPIT_KIND_CATEGORY]) != MPI_SUCCESS)
      return false;
    if (functions.category_get_num_events)
      functions.category_get_num_events(index, &members[MPIT_KIND_EVENT]);
    return true;
  }
};

}  // namespace

int Importer::import_category(int index) {
  CategoryInfo info;
  if (!info.read(*functions_, index)) return -1;
  return mpit_publish_category(provider_, info.name.data, info.description.data);
}

void Importer::import_members(int index) {
  const int category = indices_[MPIT_KIND_CATEGORY][index];
  CategoryInfo info;
  if (category < 0 || !info.read(*functions_, index)) return;
  for (const auto &[kind, get_members] : {
           std::pair<int, int (*)(int, int, int *)>{MPIT_KIND_CONTROLVAR,
                                                    functions_->category_get_cvars},
           {MPIT_KIND_PERFVAR, functions_->category_get_pvars},
           {MPIT_KIND_EVENT, functions_->category_get_events},
           {MPIT_KIND_CATEGORY, functions_->category_get_categories},
       }) {
    if (info.members[kind] <= 0) continue;
    Indices members(info.members[kind], -1);
    get_members(index, info.members[kind], members.data());
    const Indices &imported = indices_[kind];
    for (const int member : members)
      if (static_cast<size_t>(member) < imported.size() && imported[member] >= 0)
        mpit_category_add(provider_, category, kind, imported[member]);
  }
}

}  // namespace mpit::adapter::importer
