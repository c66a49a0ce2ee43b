#include "analysis/job_builder.hpp"

namespace mpit {
namespace {

/// A compiler may turn one call in the source into several.
void merge_equal_sites(std::vector<SiteMetrics> &sites) {
  std::ranges::sort(sites, {}, &SiteMetrics::site);
  std::vector<SiteMetrics> merged;
  merged.reserve(sites.size());
  for (const SiteMetrics &metrics : sites) {
    if (merged.empty() || merged.back().site != metrics.site) merged.push_back({metrics.site});
    merged.back().add(metrics);
  }
  sites = std::move(merged);
}

Rank create_rank(schema::Snapshot &snapshot) {
  schema::Status &status = snapshot.status;
  Rank rank;
  rank.rank = status.rank;
  rank.size = status.size;
  rank.spawned = status.world != 0;
  rank.host = std::move(status.host);
  rank.program = std::move(status.program);
  rank.started = status.started;
  rank.seconds = status.seconds;
  rank.paused_seconds = status.paused_seconds;
  rank.completed_mpi_seconds = status.mpi_seconds;
  rank.state = status.state;
  rank.abort_code = status.abort_code;
  rank.function = std::move(status.function);
  rank.call_seconds = status.call_seconds;
  rank.is_intact = snapshot.is_intact;
  rank.is_post_mortem = status.is_post_mortem;
  rank.has_write_error = !snapshot.write_error.empty();
  rank.recent = snapshot.recent;
  rank.settings = std::move(snapshot.settings);
  for (const schema::Phase &phase : snapshot.phases) {
    rank.phases.push_back({phase.is_other ? std::nullopt : std::optional(phase.level),
                           static_cast<Quantity>(phase.entries),
                           static_cast<const Interval &>(phase)});
  }
  return rank;
}

}  // namespace

void JobBuilder::add_rank(schema::Snapshot &snapshot, int file_index) {
  add_notes(snapshot);
  Rank rank = create_rank(snapshot);
  rank.file_index = file_index;
  add_variables(snapshot, rank);
  add_samples(snapshot, rank);
  const SiteIndices sites = add_sites(snapshot, rank);
  add_comms(snapshot, sites, rank);
  add_waits(snapshot, sites, rank);
  add_timeline_extent(snapshot.timeline);
  job_.ranks.push_back(std::move(rank));
}

void JobBuilder::add_notes(const schema::Snapshot &snapshot) {
  const int rank = snapshot.status.rank;
  for (const schema::Text &note : snapshot.notes) job_.recorder_notes[note.text].push_back(rank);
  if (!snapshot.write_error.empty()) job_.write_errors[snapshot.write_error].push_back(rank);
}

void JobBuilder::add_timeline_extent(std::span<const Interval> timeline) {
  double seconds = 0;
  for (const Interval &interval : timeline) seconds += interval.seconds;
  job_.timeline_seconds = std::max(job_.timeline_seconds, seconds);
  job_.timeline_interval_count = std::max(job_.timeline_interval_count, timeline.size());
}

void JobBuilder::add_variables(schema::Snapshot &snapshot, Rank &rank) {
  std::vector<SparseArray::Element> values;
  values.reserve(snapshot.values.size());
  for (const auto &[name, value] : snapshot.values)
    values.push_back({intern_variable(name), value});
  rank.values = SparseArray(std::move(values));

  rank.texts.reserve(snapshot.texts.size());
  for (const auto &[name, text] : snapshot.texts) {
    const int id = intern_variable(name);
    job_.variable_info[id].is_text = true;
    rank.texts.emplace_back(id, job_.strings.add(text));
  }
  rank.arrays.reserve(snapshot.arrays.size());
  for (schema::Array &array : snapshot.arrays) {
    const int id = intern_variable(array.name);
    job_.variable_info[id].length = std::max(job_.variable_info[id].length, array.count);
    rank.arrays.emplace_back(id, std::move(array.elements));
  }
  for (schema::Variable &variable : snapshot.variables) {
    const int id = intern_variable(variable.name);
    job_.variable_info[id].variable_class = std::move(variable.variable_class);
    job_.variable_info[id].description = std::move(variable.description);
  }
}

void JobBuilder::add_samples(const schema::Snapshot &snapshot, Rank &rank) {
  for (const schema::Samples &samples : snapshot.samples) {
    if (samples.count == 0) continue;
    SampleSeries &series = rank.samples.emplace_back(intern_variable(samples.name));
    series.points.reserve(samples.count);
    double seconds = 0;
    for (int i = 0; i < samples.count; i++) {
      seconds = std::clamp(static_cast<double>(samples.seconds[i]), seconds, limits::amount);
      series.points.push_back({seconds, samples.values[i], samples.minima[i], samples.maxima[i]});
    }
  }
}

JobBuilder::SiteIndices JobBuilder::add_sites(const schema::Snapshot &snapshot, Rank &rank) {
  std::map<int, Symbolizer::Module *> modules;
  for (const schema::Module &module : snapshot.modules) {
    modules[module.id] = &symbolizer_->get_module(module, rank.started);
  }
  SiteIndices indices;
  rank.sites.reserve(snapshot.sites.size());
  for (const schema::Site &site : snapshot.sites) {
    static const CodeLocation unknown;
    const auto module = modules.find(site.module);
    const int index =
        intern_site(site, module == modules.end() ? unknown : module->second->locate(site.offset));
    indices.add(site.id, index);
    SiteMetrics &metrics = rank.sites.emplace_back(index);
    metrics.calls = site.calls;
    metrics.bytes = site.bytes;
    metrics.empty_polls = site.empty_polls;
    metrics.live = site.live;
    metrics.seconds = site.seconds;
    metrics.imbalance_seconds = site.imbalance_seconds;
  }
  merge_equal_sites(rank.sites);
  return indices;
}

void JobBuilder::add_comms(const schema::Snapshot &snapshot, const SiteIndices &sites, Rank &rank) {
  rank.comms.reserve(snapshot.comms.size());
  for (const schema::Comm &comm : snapshot.comms) {
    std::vector<SparseArray::Element> values;
    values.reserve(comm.values.size() + 1);
    for (const auto &[row, value] : comm.values) {
      values.push_back({job_.comm_variables.add(snapshot.comm_variables[row].text), value});
    }
    values.push_back({job_.comm_variables.add("live"), static_cast<Quantity>(comm.live)});
    rank.comms.push_back({intern_comm(comm, sites.find(comm.site)), comm.assertions,
                          static_cast<Quantity>(comm.count), SparseArray(std::move(values))});
  }
  std::ranges::sort(rank.comms, {}, &CommMetrics::comm);
}

void JobBuilder::add_waits(const schema::Snapshot &snapshot, const SiteIndices &sites, Rank &rank) {
  if (snapshot.waits.empty()) return;
  std::vector<Wait> waits;
  waits.reserve(snapshot.waits.size());
  for (const schema::Wait &wait : snapshot.waits) {
    const auto comm = comm_by_identity_.find(wait.comm);
    waits.push_back({.kind = wait.kind,
                     .site = sites.find(wait.site),
                     .comm = comm == comm_by_identity_.end() ? -1 : comm->second,
                     .peer = wait.peer,
                     .size_class = wait.size_class,
                     .calls = wait.calls,
                     .bytes = wait.bytes,
                     .seconds = wait.seconds});
  }
  rank.waits = codec::PackedTable<Wait>(waits);
}

int JobBuilder::intern_variable(std::string_view name) {
  const int id = job_.variables.add(name);
  job_.variable_info.resize(job_.variables.size());
  return id;
}

int JobBuilder::intern_site(const schema::Site &site, const CodeLocation &location) {
  const auto [entry, is_new] = site_by_address_.try_emplace({&location, site.function});
  if (is_new) {
    Site located{site.function, site.object, location};
    entry->second = site_keys_.add(located.to_string() + '\n' + location.file);
    if (entry->second == std::ssize(job_.sites)) job_.sites.push_back(std::move(located));
  }
  std::string &object = job_.sites[entry->second].object;
  if (site.live > 0 && object.empty()) object = site.object;
  return entry->second;
}

int JobBuilder::intern_comm(const schema::Comm &comm, int site) {
  const int next = static_cast<int>(comms_.size());
  const int index = comm.identity
                        ? comm_by_identity_.try_emplace(comm.identity, next).first->second
                        : comm_by_site_and_name_.try_emplace({site, comm.name}, next).first->second;
  if (index == next) comms_.push_back({"", site, comm.identity ? comm.size + comm.remote_size : 0});
  // A name is local to a rank, and often only one rank sets it.
  if (comms_[index].name.empty()) comms_[index].name = comm.name;
  return index;
}

Record JobBuilder::finish() && {
  NameTable labels;
  for (const CommDescription &comm : comms_) {
    std::string label = comm.name;
    if (label.empty()) {
      label = comm.site < 0 ? "(unnamed)" : "(from " + job_.sites[comm.site].to_string() + ')';
    }
    const int group = labels.add(label);
    if (group == std::ssize(job_.comm_groups)) {
      job_.comm_groups.push_back({comm.name, comm.site, label});
    }
    job_.comms.push_back({group, comm.size});
  }
  if (!std::ranges::is_sorted(job_.ranks, {}, &Rank::rank)) {
    std::ranges::sort(job_.ranks, {}, &Rank::rank);
  }
  for (auto *ranks_by_text : {&job_.recorder_notes, &job_.write_errors}) {
    for (auto &[text, ranks] : *ranks_by_text) std::ranges::sort(ranks);
  }
  return std::move(job_);
}

}  // namespace mpit
