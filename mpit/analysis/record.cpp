#include "analysis/record.hpp"

#include "text/format.hpp"

namespace mpit {
namespace {

std::string_view get_base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// A C++ function's name without its parameters, which are long and add nothing to a line number.
std::string_view remove_parameters(std::string_view name) {
  const std::size_t close = name.rfind(')');
  if (close == name.npos) return name;
  int depth = 0;
  for (std::size_t index = close; index > 0; index--) {
    depth += (name[index] == ')') - (name[index] == '(');
    if (depth == 0) return name.substr(0, index);
  }
  return name;
}

template <typename Value>
const Value *find_value(const std::vector<std::pair<int, Value>> &pairs, int key) {
  const auto found = std::ranges::find(pairs, key, &std::pair<int, Value>::first);
  return found == pairs.end() ? nullptr : &found->second;
}

}  // namespace

std::string CodeLocation::to_string() const {
  if (module.empty()) return "";
  const std::string position = file.empty()
                                   ? text::format("{}+{:#x}", get_base_name(module), offset)
                                   : text::format("{}:{}", get_base_name(file), line);
  return function.empty() ? position
                          : text::format("{} ({})", remove_parameters(function), position);
}

std::string Site::to_string() const {
  return location.module.empty() ? function : function + " in " + location.to_string();
}

void SiteMetrics::add(const SiteMetrics &other) {
  calls += other.calls;
  bytes += other.bytes;
  empty_polls += other.empty_polls;
  live += other.live;
  seconds += other.seconds;
  imbalance_seconds += other.imbalance_seconds;
}

SiteMetrics Rank::get_site_metrics(int site) const {
  const auto found =
      std::partition_point(sites.begin(), sites.end(), [&](auto &use) { return use.site < site; });
  return found != sites.end() && found->site == site ? *found : SiteMetrics{.site = site};
}

bool Rank::is_member_of(int comm) const {
  const auto found =
      std::partition_point(comms.begin(), comms.end(), [&](auto &use) { return use.comm < comm; });
  return found != comms.end() && found->comm == comm;
}

bool Record::is_complete() const {
  return !jobs.empty() && read_errors.empty() &&
         std::all_of(jobs.begin(), jobs.end(), [](auto &outline) { return outline.complete; });
}

const Rank *Record::find_rank(int rank) const {
  if (rank >= 0 && rank < std::ssize(ranks) && ranks[rank].rank == rank) return &ranks[rank];
  const auto found =
      std::partition_point(ranks.begin(), ranks.end(), [&](auto &r) { return r.rank < rank; });
  return found != ranks.end() && found->rank == rank ? &*found : nullptr;
}

std::vector<int> Record::get_missing_ranks() const {
  std::vector<int> missing;
  for (int rank = 0; rank < size; rank++) {
    if (!find_rank(rank)) missing.push_back(rank);
  }
  return missing;
}

Quantity Record::get_value(const Rank &rank, std::string_view name) const {
  return rank.values[variables.find(name)];
}

const SparseArray &Record::get_array(const Rank &rank, std::string_view name) const {
  static const SparseArray zeros;
  const auto *array = find_value(rank.arrays, variables.find(name));
  return array ? *array : zeros;
}

std::string_view Record::get_text(const Rank &rank, std::string_view name) const {
  const int *index = find_value(rank.texts, variables.find(name));
  return index ? std::string_view(strings[*index]) : std::string_view();
}

Quantity Record::get_sum(std::string_view name) const {
  const int variable = variables.find(name);
  Quantity total = 0;
  for (const Rank &rank : ranks) total += rank.values[variable];
  return total;
}

Quantity Record::get_value(const CommMetrics &use, std::string_view name) const {
  return use.values[comm_variables.find(name)];
}

double Record::get_mpi_seconds(const Rank &rank) const {
  return rank.completed_mpi_seconds + rank.call_seconds;
}

}  // namespace mpit
