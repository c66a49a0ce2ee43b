#include <unistd.h>

#include <cmath>
#include <iostream>

#include "analysis/notes.hpp"
#include "analysis/overview.hpp"
#include "cli/subcommands.hpp"
#include "export/views.hpp"
#include "support/json_writer.hpp"
#include "text/format.hpp"

namespace mpit::cli {
namespace {

/// A function, site or finding in one run. Times are means over the ranks, so that runs of
/// different sizes can be compared.
struct Metrics {
  bool present = false;
  Quantity seconds = 0, calls = 0, bytes = 0;

  void add(Quantity more_seconds, Quantity more_calls, Quantity more_bytes) {
    present = true;
    seconds += more_seconds;
    calls += more_calls;
    bytes += more_bytes;
  }
};

using MetricsByName = std::map<std::string, Metrics>;
using Runs = std::array<Record, 2>;

Quantity get_rank_mean(const Record &record, Quantity sum) {
  return ratio(sum, record.ranks.size());
}

MetricsByName get_function_metrics(const Record &record) {
  MetricsByName metrics;
  for (const FunctionTotals &use : get_function_totals(record)) {
    metrics[use.name].add(get_rank_mean(record, use.seconds.sum), use.calls, use.bytes);
  }
  return metrics;
}

/// A site without its line or address, which move whenever the program is edited.
std::string get_stable_name(const Site &site) {
  const std::string location = site.location.to_string();
  if (site.location.function.empty()) return site.to_string();
  return site.function + " in " + location.substr(0, location.rfind(" ("));
}

MetricsByName get_site_metrics(const Record &record) {
  std::vector<SiteMetrics> sums(record.sites.size());
  for (const Rank &rank : record.ranks) {
    for (const SiteMetrics &use : rank.sites) sums[use.site].add(use);
  }
  MetricsByName metrics;
  for (std::size_t id = 0; id < sums.size(); id++) {
    metrics[get_stable_name(record.sites[id])].add(get_rank_mean(record, sums[id].seconds),
                                                   sums[id].calls, sums[id].bytes);
  }
  return metrics;
}

MetricsByName get_finding_metrics(const Record &record) {
  MetricsByName metrics;
  for (const Finding &finding : compute_findings(record)) {
    std::string name = finding.kind;
    // An imbalance is the same one however it was seen.
    if (!finding.detail.empty() && finding.kind != "imbalance") name += " (" + finding.detail + ")";
    if (finding.comm_group >= 0 && !record.comm_groups[finding.comm_group].name.empty()) {
      name += text::format(" on \"{}\"", record.comm_groups[finding.comm_group].name);
    }
    if (finding.site >= 0) name += " at " + get_stable_name(record.sites[finding.site]);
    metrics[name].add(get_rank_mean(record, finding.seconds), 0, 0);
  }
  return metrics;
}

/// What differs between the runs, the largest change of time first.
Table compare_metrics(const Runs &runs, const char *title,
                      MetricsByName (&get_metrics)(const Record &)) {
  std::map<std::string, std::array<Metrics, 2>> both;
  for (std::size_t run = 0; run < runs.size(); run++) {
    for (const auto &[name, entry] : get_metrics(runs[run])) both[name][run] = entry;
  }
  Table table{{{"name", title},
               {"status", ""},
               {"seconds_before", "before", Unit::seconds},
               {"seconds_after", "after", Unit::seconds},
               {"seconds_change", "change", Unit::seconds, true},
               {"calls_change", "calls", Unit::count, true},
               {"bytes_change", "bytes", Unit::bytes, true}},
              {}};
  for (const auto &[name, metrics] : both) {
    const auto &[a, b] = metrics;
    const Quantity change = std::round((b.seconds - a.seconds) * 1e9) / 1e9;
    if (a.present == b.present && change == 0 && a.calls == b.calls && a.bytes == b.bytes) continue;
    table.rows.push_back({name,
                          !a.present   ? "new"
                          : !b.present ? "gone"
                                       : "",
                          a.seconds, b.seconds, change, b.calls - a.calls, b.bytes - a.bytes});
  }
  const auto change = [](const std::vector<Cell> &row) { return std::abs(*row[4].get_number()); };
  std::stable_sort(table.rows.begin(), table.rows.end(),
                   [&](auto &a, auto &b) { return change(a) > change(b); });
  return table;
}

Table compare_settings(const Runs &runs) {
  std::map<std::string, std::array<std::string, 2>> both;
  for (std::size_t run = 0; run < runs.size(); run++) {
    for (const Setting &setting : runs[run].ranks.front().settings) {
      if (setting.error.empty()) both[setting.name][run] = setting.value;
    }
  }
  Table table{{{"name", "setting"}, {"before", "before"}, {"after", "after"}}, {}};
  const auto shown = [](const std::string &value) { return value.empty() ? "(not set)" : value; };
  for (const auto &[name, values] : both) {
    if (values[0] != values[1]) table.rows.push_back({name, shown(values[0]), shown(values[1])});
  }
  return table;
}

struct Total {
  const char *key;
  const char *title;  ///< empty if only JSON has it
  std::string (*format)(Quantity);
  std::array<Quantity, 2> values;
};

std::vector<Total> compare_totals(const Runs &runs) {
  const Overview a(runs[0]), b(runs[1]);
  const auto sums = [&](const char *name) {
    return std::array{runs[0].get_sum(name), runs[1].get_sum(name)};
  };
  const auto get_outside_seconds = [](const Overview &job) {
    return Quantity(ratio(job.rank_seconds - job.mpi_seconds.sum, job.mpi_seconds.count));
  };
  return {
      {"seconds", "run time", text::format_seconds, {a.seconds, b.seconds}},
      {"mpi_seconds", "", text::format_seconds, {a.mpi_seconds.sum, b.mpi_seconds.sum}},
      {"mean_mpi_seconds",
       "in MPI, a rank",
       text::format_seconds,
       {a.mpi_seconds.get_mean(), b.mpi_seconds.get_mean()}},
      {"outside_seconds",
       "outside MPI, a rank",
       text::format_seconds,
       {get_outside_seconds(a), get_outside_seconds(b)}},
      {"ranks", "ranks", text::format_count, {Quantity(runs[0].size), Quantity(runs[1].size)}},
      {"calls", "MPI calls", text::format_count, sums("mpit.mpi.calls")},
      {"sent_messages", "messages", text::format_count, sums("mpit.p2p.sent_messages")},
      {"sent_bytes", "bytes sent", text::format_bytes, sums("mpit.p2p.sent_bytes")},
      {"collective_bytes", "collective bytes", text::format_bytes, sums("mpit.collective.bytes")}};
}

std::string format_change(Quantity before, Quantity after) {
  if (before == after) return "-";
  if (before == 0) return "new";
  if (after >= 10 * before) return 'x' + text::format_count(std::round(after / before));
  return (after > before ? "+" : "") + text::format_percent((after - before) / before);
}

struct Comparison {
  std::vector<Total> totals;
  std::vector<std::pair<const char *, Table>> tables;
};

void write_comparison(const Runs &runs, const Comparison &comparison) {
  JsonWriter json(std::cout);
  json.object([&] {
    json.member("complete", runs[0].is_complete() && runs[1].is_complete());
    for (const Total &total : comparison.totals) {
      json.key(total.key).object([&] {
        json.member("before", total.values[0]);
        json.member("after", total.values[1]);
      });
    }
    for (const auto &[key, table] : comparison.tables) write_json(json.key(key), table);
  });
}

void print_comparison(const Runs &runs, const Comparison &comparison, std::size_t max_rows) {
  const Style style = Style::detect(STDOUT_FILENO);
  for (std::size_t run = 0; run < runs.size(); run++) {
    std::cout << style.bold(run == 0 ? "before" : " after")
              << text::sanitize(text::format(": {}, {}", runs[run].directory.string(),
                                             Overview(runs[run]).title))
              << '\n';
    for (const std::string &note : get_notes(runs[run]))
      std::cout << "        " << style.warning(text::sanitize(note)) << '\n';
  }
  const auto format_row = [](auto &&...cells) {
    return text::format("{:<20} {:>11} {:>11} {:>8}", cells...);
  };
  std::cout << '\n' << style.bold(format_row("", "before", "after", "change")) << '\n';
  for (const Total &total : comparison.totals) {
    const auto [a, b] = total.values;
    if ((a == 0 && b == 0) || *total.title == '\0') continue;
    std::cout << format_row(total.title, total.format(a), total.format(b), format_change(a, b))
              << '\n';
  }
  bool differs = false;
  for (const auto &[key, table] : comparison.tables) {
    if (table.rows.empty()) continue;
    differs = true;
    const std::size_t shown =
        max_rows == 0 ? table.rows.size() : std::min(max_rows, table.rows.size());
    std::cout << '\n';
    print_table(std::cout, table.get_first_rows(shown), style);
    if (shown < table.rows.size())
      std::cout << style.dim(text::format("and {} more: --top 0", table.rows.size() - shown))
                << '\n';
  }
  std::cout
      << '\n'
      << style.dim(
             differs
                 ? "Times are means over the ranks. Two runs cannot tell a small change from noise."
                 : "No function, call site, finding or setting differs.")
      << '\n';
}

/// The record with the median run time; the shorter of the two for an even count. The first that is
/// incomplete takes precedence if `prefer_incomplete`.
Record read_median_record(const std::vector<std::string> &directories, bool prefer_incomplete) {
  std::multimap<double, std::string> by_seconds;
  for (const std::string &directory : directories) {
    Record record = read_record(directory);
    if (prefer_incomplete && !record.is_complete()) return record;
    if (record.ranks.empty()) throw RecordError(directory + " holds no MPI process to compare");
    if (directories.size() == 1) return record;
    by_seconds.emplace(Overview(record).seconds, directory);
  }
  return read_record(std::next(by_seconds.begin(), (std::ssize(by_seconds) - 1) / 2)->second);
}

/// Returns the exit status.
int check_regression(const Runs &runs, double max_percent) {
  const double before = Overview(runs[0]).seconds, after = Overview(runs[1]).seconds;
  if (!runs[1].is_complete()) {
    text::print(stderr, "mpit: {} is incomplete\n", text::sanitize(runs[1].directory.string()));
    return 1;
  }
  if (after <= before * (1 + max_percent / 100)) return 0;
  text::print(stderr, "mpit: the run time changed by {}, which exceeds --fail-above {}\n",
              format_change(before, after), max_percent);
  return 1;
}

}  // namespace

int execute_diff(const DiffOptions &options) {
  const bool is_gate = options.max_increase_percent >= 0;
  std::vector<std::string> before = options.before, after = options.after;
  if (after.empty()) {
    if (before.size() != 2)
      throw std::runtime_error("expected BEFORE AFTER, or BEFORE... --after AFTER...");
    after.push_back(before.back());
    before.pop_back();
  }
  const Runs runs{read_median_record(before, false), read_median_record(after, is_gate)};
  const int status = is_gate ? check_regression(runs, options.max_increase_percent) : 0;
  if (runs[1].ranks.empty()) return status;
  const Comparison comparison{
      compare_totals(runs),
      {{"settings", compare_settings(runs)},
       {"findings", compare_metrics(runs, "finding", get_finding_metrics)},
       {"functions", compare_metrics(runs, "function", get_function_metrics)},
       {"sites", compare_metrics(runs, "call site", get_site_metrics)}}};
  if (options.json) {
    write_comparison(runs, comparison);
    std::cout << '\n';
  } else {
    print_comparison(runs, comparison, options.max_rows);
  }
  return status;
}

}  // namespace mpit::cli
