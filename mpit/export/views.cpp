#include "export/views.hpp"

#include <cmath>
#include <set>

#include "analysis/samples.hpp"

namespace mpit {
namespace {

Column make_calls_column() { return {"calls", "calls", Unit::count}; }
Column make_bytes_column() { return {"bytes", "bytes", Unit::bytes}; }
Column make_seconds_column() { return {"seconds", "time", Unit::seconds}; }
Column make_share_column() { return {"share", "of run", Unit::share}; }
Column make_max_column() { return {"max_seconds", "max/rank", Unit::seconds}; }
Column make_max_rank_column() { return {"max_rank", "on rank", Unit::id}; }

void count_other_ranks_as_zero(const Record &record, Distribution &distribution) {
  if (distribution.count == record.ranks.size()) return;
  distribution.minimum = std::min<Quantity>(distribution.minimum, 0);
  distribution.maximum = std::max<Quantity>(distribution.maximum, 0);
  distribution.count = record.ranks.size();
}

/// Every scalar's distribution over the ranks, in one pass over those that are not zero.
std::vector<Distribution> get_distributions(const Record &record) {
  std::vector<Distribution> distributions(record.variables.size());
  for (const Rank &rank : record.ranks) {
    for (const auto &[variable, value] : rank.values) distributions[variable].add(rank.rank, value);
  }
  for (Distribution &distribution : distributions) count_other_ranks_as_zero(record, distribution);
  return distributions;
}

Cell make_rank_cell(int rank) { return rank < 0 ? Cell() : Cell(rank); }

Table tabulate_variables(const Record &record, bool external_only) {
  Table table{{{"variable", "variable"},
               {"sum", "sum", Unit::count},
               {"min", "min/rank", Unit::count},
               {"mean", "mean/rank", Unit::count},
               {"max", "max/rank", Unit::count}},
              {}};
  const auto add = [&](const std::string &name, const Distribution &distribution,
                       std::string_view variable_class) {
    if ((distribution.minimum == 0 && distribution.maximum == 0) ||
        (external_only && name.starts_with("mpit.")))
      return;
    const bool is_additive =
        variable_class != "percentage" && !variable_class.ends_with("watermark");
    table.rows.push_back({name, is_additive ? Cell(distribution.sum) : Cell(), distribution.minimum,
                          distribution.get_mean(), distribution.maximum});
  };
  const std::vector<Distribution> distributions = get_distributions(record);
  for (int id = 0; id < record.variables.size(); id++) {
    add(record.variables[id], distributions[id], record.variable_info[id].variable_class);
  }
  std::map<int, Distribution> array_totals;
  for (const Rank &rank : record.ranks) {
    for (const auto &[id, array] : rank.arrays) {
      if (record.variables[id].starts_with("mpit.")) continue;  // These have views of their own.
      Quantity total = 0;
      for (const auto &element : array) total += element.value;
      array_totals[id].add(rank.rank, total);
    }
  }
  for (auto &[id, distribution] : array_totals) {
    count_other_ranks_as_zero(record, distribution);
    add(record.variables[id] + " (all elements)", distribution,
        record.variable_info[id].variable_class);
  }
  // The MPI library's own have no dot in their names, and come last.
  const auto key = [](const std::vector<Cell> &row) {
    const std::string_view name = *row[0].get_text();
    return std::pair(name.find('.') == name.npos, name);
  };
  std::sort(table.rows.begin(), table.rows.end(),
            [&](auto &a, auto &b) { return key(a) < key(b); });
  return table;
}

Table make_variable_table(const Record &record) { return tabulate_variables(record, false); }

Table make_sample_table(const Record &record) {
  Table table{{{"variable", "variable"},
               {"rank", "rank", Unit::id},
               {"elapsed_seconds", "at", Unit::seconds},
               {"value", "value", Unit::count},
               {"min", "min", Unit::count},
               {"max", "max", Unit::count}},
              {}};
  for (const auto &[name, ranks] : get_sampled_variables(record)) {
    for (const auto &[rank, series, maximum] : ranks) {
      for (const auto &point : series->points) {
        table.rows.push_back(
            {name, rank, point.seconds, point.value, point.minimum, point.maximum});
      }
    }
  }
  return table;
}

Table make_error_table(const Record &record) {
  Table table{{{"file", "file"}, {"problem", "problem"}}, {}};
  for (const ReadError &error : record.read_errors)
    table.rows.push_back({error.file, error.message});
  return table;
}

}  // namespace

std::vector<FunctionTotals> get_function_totals(const Record &record) {
  constexpr std::string_view prefix = "mpit.", suffix = ".calls";
  const std::vector<Distribution> distributions = get_distributions(record);
  std::vector<FunctionTotals> totals;
  for (int id = 0; id < record.variables.size(); id++) {
    const std::string &name = record.variables[id];
    if (!name.starts_with("mpit.MPI") || !name.ends_with(suffix) || distributions[id].sum == 0)
      continue;
    const std::string stem = name.substr(0, name.size() - suffix.size());
    const auto get_distribution = [&](const char *metric) {
      const int found = record.variables.find(stem + metric);
      return found < 0 ? Distribution() : distributions[found];
    };
    totals.push_back({stem.substr(prefix.size()), distributions[id].sum,
                      get_distribution(".bytes").sum, get_distribution(".seconds")});
  }
  return totals;
}

Table make_function_table(const Record &record) {
  Table table{{{"function", "function"},
               make_calls_column(),
               make_bytes_column(),
               make_seconds_column(),
               make_share_column(),
               {"min_seconds", "min/rank", Unit::seconds},
               {"mean_seconds", "mean/rank", Unit::seconds},
               make_max_column(),
               make_max_rank_column()},
              {}};
  const double run = Overview(record).rank_seconds;
  for (const auto &[name, calls, bytes, time] : get_function_totals(record)) {
    table.rows.push_back({name, calls, bytes, time.sum, ratio(time.sum, run), time.minimum,
                          time.get_mean(), time.maximum, make_rank_cell(time.maximum_rank)});
  }
  table.sort_by("seconds");
  return table;
}

Table make_site_table(const Record &record) {
  Table table{{{"function", "function"},
               {"site", "called from"},
               {"ranks", "ranks", Unit::count},
               make_calls_column(),
               make_bytes_column(),
               make_seconds_column(),
               make_share_column(),
               make_max_column(),
               make_max_rank_column(),
               {"imbalance_seconds", "imbalance", Unit::seconds},
               {"empty_polls", "empty polls", Unit::count}},
              {}};
  std::vector<SiteMetrics> sums(record.sites.size());
  std::vector<Distribution> times(record.sites.size());
  for (const Rank &rank : record.ranks) {
    for (const SiteMetrics &use : rank.sites) {
      sums[use.site].add(use);
      times[use.site].add(rank.rank, use.seconds);
    }
  }
  const double run = Overview(record).rank_seconds;
  for (std::size_t id = 0; id < sums.size(); id++) {
    const SiteMetrics &sum = sums[id];
    if (sum.calls == 0) continue;
    table.rows.push_back(
        {record.sites[id].function, record.sites[id].location.to_string(), times[id].count,
         sum.calls, sum.bytes, sum.seconds, ratio(sum.seconds, run), times[id].maximum,
         make_rank_cell(times[id].maximum_rank), sum.imbalance_seconds, sum.empty_polls});
  }
  table.sort_by("seconds");
  return table;
}

Table make_communicator_table(const Record &record) {
  const std::vector<Column> summed{{"sent_messages", "messages", Unit::count},
                                   {"sent_bytes", "sent", Unit::bytes},
                                   {"received_bytes", "received", Unit::bytes},
                                   {"collective_calls", "collectives", Unit::count},
                                   {"collective_bytes", "their bytes", Unit::bytes},
                                   make_seconds_column(),
                                   {"imbalance_seconds", "imbalance", Unit::seconds}};
  struct Group {
    std::vector<int> ranks;
    Quantity count = 0;
    std::vector<Quantity> sums;
  };
  std::vector<Group> groups(record.comm_groups.size(),
                            {{}, 0, std::vector<Quantity>(summed.size())});
  for (const Rank &rank : record.ranks) {
    for (const CommMetrics &use : rank.comms) {
      Group &group = groups[record.get_comm_group(use.comm)];
      if (group.ranks.empty() || group.ranks.back() != rank.rank) group.ranks.push_back(rank.rank);
      for (std::size_t i = 0; i < summed.size(); i++)
        group.sums[i] += record.get_value(use, summed[i].key);
    }
  }
  for (const Communicator &comm : record.comms) groups[comm.group].count++;

  Table table{{{"name", "communicator"}, {"count", "count", Unit::count}, {"ranks", "ranks"}}, {}};
  table.columns.insert(table.columns.end(), summed.begin(), summed.end());
  table.columns.push_back({"site", "made in"});
  for (std::size_t id = 0; id < groups.size(); id++) {
    const CommGroup &named = record.comm_groups[id];
    const Group &group = groups[id];
    const bool used =
        std::any_of(group.sums.begin(), group.sums.end(), [](Quantity sum) { return sum != 0; });
    if (!used && named.name == "MPI_COMM_SELF") continue;
    auto &row =
        table.rows.emplace_back(std::vector<Cell>{named.name.empty() ? "(unnamed)" : named.name,
                                                  group.count, text::format_ranges(group.ranks)});
    row.insert(row.end(), group.sums.begin(), group.sums.end());
    row.push_back(named.site < 0 ? Cell() : Cell(record.sites[named.site].location.to_string()));
  }
  table.sort_by("seconds");
  return table;
}

static Table make_first_peer_rows(const Record &record, std::size_t row_count) {
  const std::vector<Column> metrics{{"sent_messages", "messages to", Unit::count},
                                    {"sent_bytes", "sent", Unit::bytes},
                                    {"received_messages", "messages from", Unit::count},
                                    {"received_bytes", "received", Unit::bytes},
                                    {"send_wait_seconds", "blocked sending", Unit::seconds},
                                    {"recv_wait_seconds", "blocked receiving", Unit::seconds}};
  Table table{{{"rank", "rank", Unit::id}, {"peer", "peer", Unit::id}}, {}};
  table.columns.insert(table.columns.end(), metrics.begin(), metrics.end());
  table.columns.push_back({"wait_seconds", "blocked", Unit::seconds});
  std::optional<Quantity> cutoff;  // of the last row so far, once there are enough
  const auto truncate = [&] {
    table.sort_by("wait_seconds");
    if (table.rows.size() < row_count) return;
    table.rows.resize(row_count);
    cutoff = *table.rows.back().back().get_number();
  };
  for (const Rank &rank : record.ranks) {
    if (table.rows.size() / 2 > row_count) truncate();
    std::map<int, std::array<Quantity, 6>> peers;
    for (std::size_t i = 0; i < metrics.size(); i++) {
      for (const auto &[peer, value] : record.get_array(rank, "mpit.peer." + metrics[i].key))
        peers[peer][i] = value;
    }
    for (const auto &[peer, values] : peers) {
      if (cutoff && values[4] + values[5] <= *cutoff) continue;
      table.rows.push_back({rank.rank, peer, values[0], values[1], values[2], values[3], values[4],
                            values[5], values[4] + values[5]});
    }
  }
  truncate();
  return table;
}

Table make_peer_table(const Record &record) { return make_first_peer_rows(record, SIZE_MAX); }

Table make_rank_table(const Record &record) {
  Table table{{{"rank", "rank", Unit::id},
               {"host", "host"},
               {"cpus", "CPUs"},
               {"state", "state"},
               make_seconds_column(),
               {"mpi_seconds", "in MPI", Unit::seconds},
               {"mpi_share", "share", Unit::share},
               make_calls_column(),
               {"sent_bytes", "sent", Unit::bytes},
               {"received_bytes", "received", Unit::bytes},
               {"collective_bytes", "collective", Unit::bytes},
               {"rma_bytes", "one-sided", Unit::bytes},
               {"io_bytes", "files", Unit::bytes}},
              {}};
  for (const Rank &rank : record.ranks) {
    const auto value = [&](std::string_view name) { return record.get_value(rank, name); };
    table.rows.push_back({rank.rank, rank.host,
                          std::string(record.get_text(rank, "mpit.place.cpus")),
                          std::string(rank_state_names[static_cast<int>(rank.state)]),
                          rank.get_measured_seconds(), record.get_mpi_seconds(rank),
                          ratio(record.get_mpi_seconds(rank), rank.get_measured_seconds()),
                          value("mpit.mpi.calls"), value("mpit.p2p.sent_bytes"),
                          value("mpit.p2p.received_bytes"), value("mpit.collective.bytes"),
                          value("mpit.rma.written_bytes") + value("mpit.rma.read_bytes"),
                          value("mpit.io.written_bytes") + value("mpit.io.read_bytes")});
  }
  return table;
}

Table make_size_table(const Record &record) {
  std::map<int, std::array<Quantity, 2>> classes;
  for (const Rank &rank : record.ranks) {
    for (const auto &[k, count] : record.get_array(rank, "mpit.p2p.sent_sizes"))
      classes[k][0] += count;
    for (const auto &[k, count] : record.get_array(rank, "mpit.collective.sizes"))
      classes[k][1] += count;
  }
  Table table{{{"min_bytes", "from", Unit::bytes},
               {"below_bytes", "to below", Unit::bytes},
               {"messages", "messages", Unit::count},
               {"collectives", "collectives", Unit::count}},
              {}};
  for (const auto &[k, counts] : classes) {
    if (k < 64)
      table.rows.push_back(
          {k == 0 ? 0 : std::ldexp(1, k - 1), std::ldexp(1, k), counts[0], counts[1]});
  }
  return table;
}

Table make_phase_table(const Record &record) {
  struct Sum {
    Quantity entries = 0;
    Interval interval;
  };
  std::map<std::optional<int>, Sum> levels;
  for (const Rank &rank : record.ranks) {
    for (const Phase &phase : rank.phases) {
      levels[phase.level].entries += phase.entries;
      levels[phase.level].interval.add(phase.interval);
    }
  }
  Table table{{{"phase", "phase"},
               {"entries", "entries", Unit::count},
               make_seconds_column(),
               {"mpi_seconds", "in MPI", Unit::seconds},
               {"mpi_share", "share", Unit::share},
               make_calls_column(),
               {"sent_bytes", "sent", Unit::bytes},
               {"collective_bytes", "collective", Unit::bytes}},
              {}};
  for (const auto &[level, sum] : levels) {
    const auto &totals = sum.interval.totals;
    table.rows.push_back({!level        ? "others"
                          : *level == 0 ? "0 (paused)"
                                        : std::to_string(*level),
                          sum.entries, sum.interval.seconds, totals[Interval::mpi_seconds],
                          sum.interval.get_rate(Interval::mpi_seconds), totals[Interval::calls],
                          totals[Interval::sent_bytes], totals[Interval::collective_bytes]});
  }
  return table;
}

Table make_setting_table(const Record &record) {
  std::map<std::array<std::string_view, 4>, std::vector<int>> outcomes;
  std::set<std::string_view> reported_names;
  for (const Rank &rank : record.ranks) {
    for (const Setting &setting : rank.settings) {
      outcomes[{setting.name, setting.requested, setting.value, setting.error}].push_back(
          rank.rank);
      reported_names.insert(setting.name);
    }
  }
  for (const auto &[name, value] : record.run.requested_settings) {
    if (!reported_names.contains(name)) outcomes[{name, value, "", "no rank read it back"}];
  }
  Table table{{{"name", "setting"},
               {"asked", "asked"},
               {"value", "read back"},
               {"ranks", "on ranks"},
               {"error", "problem"}},
              {}};
  for (const auto &[texts, ranks] : outcomes) {
    table.rows.push_back({std::string(texts[0]), std::string(texts[1]), std::string(texts[2]),
                          text::format_ranges(ranks), std::string(texts[3])});
  }
  return table;
}

Table make_finding_table(const Record &record) {
  Table table{{{"kind", "kind"},
               {"detail", "detail"},
               make_seconds_column(),
               make_bytes_column(),
               {"count", "count", Unit::count},
               {"ranks", "ranks"},
               {"peers", "peers"},
               {"communicator", "communicator"},
               {"site", "site"},
               {"message", "finding"},
               {"advice", "advice"}},
              {}};
  for (const Finding &finding : compute_findings(record)) {
    table.rows.push_back(
        {finding.kind, finding.detail, finding.seconds, finding.bytes, finding.count,
         text::format_ranges(finding.ranks), text::format_ranges(finding.peers),
         finding.comm_group < 0 ? Cell() : Cell(record.comm_groups[finding.comm_group].label),
         finding.site < 0 ? Cell() : Cell(record.sites[finding.site].to_string()), finding.message,
         finding.advice});
  }
  return table;
}

Table make_external_variable_table(const Record &record) {
  return tabulate_variables(record, true);
}

std::span<const View> get_views() {
  static constexpr std::array<View, 12> all{{
      {"function", "functions", make_function_table},
      {"site", "sites", make_site_table},
      {"communicator", "communicators", make_communicator_table},
      {"peer", "peers", make_peer_table, make_first_peer_rows},
      {"rank", "processes", make_rank_table},
      {"size", "sizes", make_size_table},
      {"phase", "phases", make_phase_table},
      {"setting", "settings", make_setting_table},
      {"sample", "samples", make_sample_table},
      {"damage", "damage", make_error_table},
      {"finding", "", make_finding_table},
      {"variable", "", make_variable_table},
  }};
  return all;
}

}  // namespace mpit
