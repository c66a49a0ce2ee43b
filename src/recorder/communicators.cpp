#include "recorder/communicators.hpp"

#include <mpit/provider.h>

#include <functional>

#include "recorder/snapshot_values.hpp"

namespace mpit::recording {
namespace {

constexpr std::string_view prefix = "mpit.comm.";

/// The elements of mpit.comm.figures.
namespace element {
enum { identity, assertions, rank, size, remote_size, creation_site, first_sum };
}

Variable get_comm_variable(const char *name) {
  return Variable::get_performance(std::string(prefix) + name);
}

/// The first `size` ranks as triples of first rank, step and length.
SparseArray encode_ranges(const Value &ranks, int size) {
  size = std::min(size, ranks.size());  // one that joins several worlds has more
  std::vector<SparseArray::Element> triples;
  for (int start = 0, end = 0; start < size; start = end) {
    const int first = ranks.as<int>(start);
    const int step = start + 1 < size ? ranks.as<int>(start + 1) - first : 1;
    for (end = start + 1; end < size && ranks.as<int>(end) - ranks.as<int>(end - 1) == step;) end++;
    for (const Quantity number : {first, step, end - start}) {
      triples.push_back({static_cast<int>(triples.size()), number});
    }
  }
  return triples.size() > limits::ranks ? SparseArray() : SparseArray(std::move(triples));
}

}  // namespace

Communicators::Communicators(const Session &session)
    : session_(session),
      name_(get_comm_variable("name")),
      raw_metrics_(get_comm_variable("figures")),
      members_(get_comm_variable("members")) {
  int count = 0;
  MPIT_Perfvar_get_num(&count);
  for (int index = 0; index < count; index++) {
    Variable variable = Variable::get_performance(index);
    if (variable.is_cumulative() && variable.count == 1 && variable.name.starts_with(prefix)) {
      sum_variables_.push_back(std::move(variable));
    }
  }
  // A library that is initialised before the layer may have published some of them.
  std::ranges::rotate(sum_variables_, std::ranges::find(sum_variables_, "mpit.comm.sent_messages",
                                                        &Variable::name));
  raw_sum_count_ = std::clamp(raw_metrics_.count - element::first_sum, 0,
                              static_cast<int>(sum_variables_.size()));
}

std::string Communicators::add(MPIT_MPI_Resource communicator) {
  const auto open = [&](const Variable &variable) { return session_.open(variable, communicator); };
  Entry entry{created_count_++, open(name_), open(raw_metrics_)};
  for (const Variable &variable : std::span(sum_variables_).subspan(raw_sum_count_)) {
    entry.provider_sums.emplace_back(open(variable), 0);
  }
  std::string name = entry.name.read().to_string();
  entry.is_live = !name.starts_with("MPI_COMM_");
  entry.pause_offset = read_raw_metrics(entry);
  if (entry.serial_number < row_limit && entry.pause_offset[element::rank] == 0) {
    entry.members =
        encode_ranges(open(members_).read(), static_cast<int>(entry.pause_offset[element::size]));
  }
  if (!is_measuring_) std::ranges::fill(entry.pause_offset, 0);
  entries_.emplace(communicator, std::move(entry));
  return name;
}

void Communicators::remove(MPIT_MPI_Resource communicator, bool is_destroyed) {
  const auto found = entries_.find(communicator);
  if (found == entries_.end()) return;
  Entry &entry = found->second;
  entry.is_live = false;
  if (!is_destroyed) return;
  destroyed_.insert(entry.serial_number, read_row(entry, false));
  entries_.erase(found);
}

void Communicators::set_measuring(bool is_measuring) {
  if (std::exchange(is_measuring_, is_measuring) == is_measuring) return;
  // The offset and the totals add up to the raw metrics, so one subtraction converts either way.
  for (auto &[communicator, entry] : entries_) {
    std::ranges::transform(read_raw_metrics(entry), entry.pause_offset, entry.pause_offset.begin(),
                           std::minus());
  }
}

Communicators::RawMetrics Communicators::read_raw_metrics(const Entry &entry) const {
  RawMetrics metrics(std::max<int>(raw_metrics_.count, element::first_sum));
  entry.raw_metrics.read_into(metrics);
  return metrics;
}

Communicators::Row Communicators::read_row(Entry &entry, bool is_post_mortem) const {
  const RawMetrics metrics = read_raw_metrics(entry);
  Row row{{.identity = metrics[element::identity],
           .count = 1,
           .live = entry.is_live,
           .name = entry.name.read().to_string(),
           .rank = static_cast<int>(metrics[element::rank]),
           .size = static_cast<int>(metrics[element::size]),
           .remote_size = static_cast<int>(metrics[element::remote_size]),
           .assertions = static_cast<int>(metrics[element::assertions]),
           .site = static_cast<int>(metrics[element::creation_site]),
           .members = entry.members,
           .values = {}},
          {}};
  row.sums.reserve(sum_variables_.size());
  for (std::size_t i = 0; i < raw_sum_count_; i++) {
    const std::uint64_t offset = entry.pause_offset[element::first_sum + i];
    const Quantity sum = is_measuring_ ? metrics[element::first_sum + i] - offset : offset;
    const bool is_timer = sum_variables_[i].variable_class == MPIT_PERFVAR_CLASS_EVENT_TIMER;
    row.sums.push_back(is_timer ? sum * mpit_seconds_per_tick() : sum);
  }
  for (auto &[handle, value] : entry.provider_sums) {
    if (!is_post_mortem) value = handle.read().at(0);
    row.sums.push_back(value);
  }
  return row;
}

void Communicators::Row::merge(const Row &other) {
  comm.count += other.comm.count;
  comm.live += other.comm.live;
  comm.size = std::max(comm.size, other.comm.size);
  comm.remote_size = std::max(comm.remote_size, other.comm.remote_size);
  comm.assertions |= other.comm.assertions;
  sums.resize(other.sums.size());
  std::ranges::transform(sums, other.sums, sums.begin(), std::plus());
}

void Communicators::Table::insert(std::size_t serial_number, const Row &row) {
  if (serial_number < row_limit) {
    by_serial_number.emplace(serial_number, row);
    return;
  }
  std::pair key(row.comm.site, row.comm.name);
  if (by_site_and_name.size() >= row_limit && !by_site_and_name.contains(key)) key = {-1, ""};
  Row &sum = by_site_and_name[key];
  std::tie(sum.comm.site, sum.comm.name) = key;
  sum.merge(row);
}

void Communicators::add_to(schema::Snapshot &snapshot) {
  Table table = destroyed_;
  for (auto &[communicator, entry] : entries_) {
    table.insert(entry.serial_number, read_row(entry, snapshot.status.is_post_mortem));
  }
  const auto add_row = [&](Row &row) {
    std::vector<SparseArray::Element> values;
    for (int i = 0; i < std::ssize(row.sums); i++) {
      if (row.sums[i] != 0) values.push_back({i, round_if_timer(sum_variables_[i], row.sums[i])});
    }
    row.comm.values = SparseArray(std::move(values));
    snapshot.comms.push_back(std::move(row.comm));
  };
  for (auto &[serial_number, row] : table.by_serial_number) add_row(row);
  for (auto &[key, row] : table.by_site_and_name) add_row(row);
  for (const Variable &variable : sum_variables_) {
    snapshot.comm_variables.push_back({variable.name.substr(prefix.size())});
  }

  const std::string limit = std::to_string(row_limit);
  if (created_count_ > row_limit) {
    snapshot.notes.push_back(
        {"the communicators after the first " + limit + " are summed by creation site and name"});
  }
  if (table.by_site_and_name.size() > row_limit) {
    snapshot.notes.push_back({"the communicators beyond " + limit +
                              " sites and names are summed as one unnamed communicator"});
  }
}

}  // namespace mpit::recording
