// placement: ranks that are unbound, share cores, or are far from their main partners.
#include <charconv>

#include "analysis/findings/rules.hpp"

namespace mpit::findings {
namespace {

/// The numbers in a list such as "0-3,8", as far as it is well formed.
std::vector<int> parse_cpu_list(std::string_view list) {
  constexpr int max_cpus = 1 << 14;
  std::vector<int> cpus;
  for (const char *cursor = list.data(), *end = cursor + list.size(); cursor != end;) {
    int first = -1;
    cursor = std::from_chars(cursor, end, first).ptr;
    int last = first;
    if (cursor != end && *cursor == '-') cursor = std::from_chars(cursor + 1, end, last).ptr;
    if (first < 0 || last >= max_cpus || (!cpus.empty() && first <= cpus.back())) break;
    for (int cpu = first; cpu <= last; cpu++) cpus.push_back(cpu);
    if (cursor != end) cursor++;
  }
  return cpus;
}

/// Where a rank may run. A package or node is -1 if its binding spans several.
struct Binding {
  const Rank *rank;
  Quantity cores, host_cores, package, numa_node;
  std::string_view cpus;

  Binding(const Record &record, const Rank &source)
      : rank(&source),
        cores(record.get_value(source, "mpit.place.cores")),
        host_cores(record.get_value(source, "mpit.place.host_cores")),
        package(record.get_value(source, "mpit.place.package")),
        numa_node(record.get_value(source, "mpit.place.numa_node")),
        cpus(record.get_text(source, "mpit.place.cpus")) {}

  bool is_known() const { return cores >= 1 && host_cores >= 1; }
  bool is_unbound() const { return cores > 1 && cores >= host_cores; }

  /// 0 within a NUMA node or if unknown, 1 across nodes or packages, 2 across hosts.
  int get_distance(const Binding &other) const {
    const auto differ = [](Quantity a, Quantity b) { return a >= 0 && b >= 0 && a != b; };
    if (rank->host != other.rank->host) return 2;
    return is_known() && other.is_known() &&
           (differ(package, other.package) || differ(numa_node, other.numa_node));
  }
};

using Hosts = std::map<std::string_view, std::vector<Binding>>;

void add_finding(Findings &results, Finding finding) {
  if (finding.ranks.empty()) return;
  finding.kind = "placement";
  results.push_back(std::move(finding));
}

void find_core_conflicts(const Hosts &hosts, Findings &results) {
  std::vector<int> oversubscribed, overlapping, unbound;
  std::string oversubscribed_host, shared_cpus;
  for (const auto &[host, bindings] : hosts) {
    if (bindings.size() < 2) continue;  // A rank with a host to itself is likely to run threads.
    // Each rank needs one core's worth of the processors that it may run on.
    std::map<int, Quantity> load;
    for (const Binding &binding : bindings) {
      if (!binding.is_known() || binding.is_unbound()) continue;
      for (const int cpu : parse_cpu_list(binding.cpus)) load[cpu] += 1 / binding.cores;
    }
    for (const Binding &binding : bindings) {
      if (!binding.is_known()) continue;
      if (bindings.size() > binding.host_cores) {
        oversubscribed.push_back(binding.rank->rank);
        if (oversubscribed_host.empty()) {
          oversubscribed_host =
              text::format("{} has {} on {}", host, text::format_quantity(bindings.size(), "rank"),
                           text::format_quantity(binding.host_cores, "core"));
        }
      } else if (binding.is_unbound()) {
        unbound.push_back(binding.rank->rank);
      } else if (const auto cpus = parse_cpu_list(binding.cpus); std::any_of(
                     cpus.begin(), cpus.end(), [&](int cpu) { return load[cpu] > 1.001; })) {
        overlapping.push_back(binding.rank->rank);
        if (shared_cpus.empty()) shared_cpus = text::format("CPU {} of {}", binding.cpus, host);
      }
    }
  }
  for (auto *ranks : {&oversubscribed, &overlapping, &unbound}) sort_ranks(*ranks);
  add_finding(results,
              {.detail = "oversubscribed",
               .ranks = oversubscribed,
               .message = text::format("too few cores for {}: {}",
                                       text::format_ranks(oversubscribed), oversubscribed_host),
               .advice = "Start at most one rank a core. Until then, all waits are inflated."});
  add_finding(results,
              {.detail = "overlapping",
               .ranks = overlapping,
               .message = text::format("the bindings of {} overlap, as on {}",
                                       text::format_ranks(overlapping), shared_cpus),
               .advice = "Give each its own core: mpiexec -bind-to core, srun --cpu-bind=cores."});
  add_finding(results,
              {.detail = "unbound",
               .ranks = unbound,
               .message = text::format("{} ran unbound, free to move between cores",
                                       text::format_ranks(unbound)),
               .advice = "Bind the ranks: mpiexec -bind-to core, or srun --cpu-bind=cores."});
}

/// Counts what ranks send to a distant main partner although their own host has other ranks.
void find_distant_traffic(const Record &record, const Hosts &hosts, Findings &results) {
  constexpr double min_bytes = 64 << 20;
  Finding finding{.detail = "distant"};
  bool across_hosts = false;
  for (const Rank &rank : record.ranks) {
    const SparseArray &sent = record.get_array(rank, "mpit.peer.sent_bytes");
    const Binding binding(record, rank);
    std::array<SparseArray::Element, 3> heaviest{};  // by distance
    for (const auto &[peer, bytes] : sent) {
      const Rank *other = record.find_rank(peer);
      if (!other || other == &rank || bytes < min_bytes / 2) continue;
      SparseArray::Element &best = heaviest[binding.get_distance(Binding(record, *other))];
      if (bytes > best.value) best = {peer, bytes};
    }
    const int distance = heaviest[2].value > heaviest[1].value ? 2 : 1;
    const auto [partner, bytes] = heaviest[distance];
    const Quantity nearer = std::max(heaviest[0].value, heaviest[distance - 1].value);
    if (bytes < min_bytes || bytes < 2 * nearer || hosts.at(rank.host).size() < 2) continue;
    finding.bytes += bytes;
    finding.ranks.push_back(rank.rank);
    finding.peers.push_back(partner);
    across_hosts = across_hosts || distance == 2;
  }
  const double share = ratio(finding.bytes, record.get_sum("mpit.p2p.sent_bytes"));
  if (share < 0.25) return;
  sort_ranks(finding.peers);
  finding.message =
      text::format("{} sent {} of all point-to-point bytes to a main partner on another {}",
                   text::format_ranks(finding.ranks), text::format_percent(share),
                   across_hosts ? "host" : "NUMA node or package");
  finding.advice = "Place those partners together, with mpiexec -map-by or a rank file.";
  add_finding(results, std::move(finding));
}

}  // namespace

void find_placement(const Record &record, Findings &results) {
  Hosts hosts;
  for (const Rank &rank : record.ranks) hosts[rank.host].emplace_back(record, rank);
  find_core_conflicts(hosts, results);
  find_distant_traffic(record, hosts, results);
}

}  // namespace mpit::findings
