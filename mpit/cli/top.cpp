#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <csignal>
#include <iostream>
#include <sstream>
#include <thread>

#include "analysis/overview.hpp"
#include "cli/subcommands.hpp"
#include "export/table.hpp"
#include "support/json_writer.hpp"
#include "text/format.hpp"

namespace mpit::cli {
namespace {

using Seconds = std::chrono::duration<double>;

/// A rank writes once a second; this allows for slow file systems and clock skew.
constexpr double stale_seconds = 10;

double get_seconds_since_write(const Rank &rank) {
  const double now = Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
  return now - rank.started - rank.seconds;
}

bool has_mpit_run_exited(const Run &run) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  return run.pid > 0 && run.host == host.data() && kill(run.pid, 0) != 0 && errno == ESRCH;
}

/// Ranks outlive an `mpit run` that is killed.
bool has_command_ended(const Record &record) {
  const auto is_alive = [](const Rank &rank) {
    return rank.state == RankState::running && get_seconds_since_write(rank) <= stale_seconds;
  };
  return record.run.exit_status ||
         (has_mpit_run_exited(record.run) && std::ranges::none_of(record.ranks, is_alive));
}

/// Allows two seconds for a concurrently started `mpit run` to create its record.
void wait_for_record(const std::filesystem::path &directory) {
  for (int attempt = 0; attempt < 20 && !std::filesystem::exists(directory / "run.jsonl");
       attempt++) {
    std::this_thread::sleep_for(Seconds(0.1));
  }
}

Record read_status(const TopOptions &options) {
  Record record = read_record(options.directory, {.job = options.job, .status_only = true});
  if (options.job > 0) return record;
  for (std::size_t job = record.jobs.size(); job > 0; job--) {
    if (record.jobs[job - 1].complete || record.jobs[job - 1].size == 0) continue;
    if (job - 1 == record.job) break;
    return read_record(options.directory, {.job = job, .status_only = true});
  }
  return record;
}

std::string describe_activity(const Rank &rank, bool ended) {
  if (rank.state != RankState::running)
    return std::string(rank_state_names[static_cast<int>(rank.state)]);
  if (ended) return "died";
  const double age = get_seconds_since_write(rank);
  if (age > stale_seconds) return "silent for " + text::format_seconds(age);
  return rank.function.empty() ? "outside MPI" : rank.function;
}

Table make_rate_table(const Record &record, bool ended) {
  Table table{{{"rank", "rank", Unit::id},
               {"host", "host"},
               {"mpi_share", "in MPI", Unit::share},
               {"calls_per_second", "calls/s", Unit::count},
               {"messages_per_second", "messages/s", Unit::count},
               {"sent_bytes_per_second", "sent/s", Unit::bytes},
               {"received_bytes_per_second", "received/s", Unit::bytes},
               {"collective_bytes_per_second", "collective/s", Unit::bytes},
               {"rma_bytes_per_second", "one-sided/s", Unit::bytes},
               {"io_bytes_per_second", "files/s", Unit::bytes},
               {"now", "now"},
               {"call_seconds", "for", Unit::seconds}},
              {}};
  for (const Rank &rank : record.ranks) {
    auto &row = table.rows.emplace_back(std::vector<Cell>{rank.rank, rank.host});
    for (std::size_t total = 0; total < Interval::names.size(); total++) {
      row.emplace_back(rank.recent.get_rate(static_cast<Interval::Total>(total)));
    }
    row.emplace_back(describe_activity(rank, ended));
    row.emplace_back(rank.call_seconds);
  }
  return table;
}

std::string render_screen(const Record &record, bool ended, const Style &style) {
  if (record.ranks.empty()) {
    return ended ? "The command has ended; mpit saw no MPI process.\n"
                 : "No rank has started MPI yet.\n";
  }
  const Overview job(record);
  Interval recent;
  for (const Rank &rank : record.ranks) recent.add(rank.recent);
  std::ostringstream out;
  out << style.bold(text::sanitize(job.title))
      << text::format(": {} {}, {} in MPI lately, {} in all\n",
                      ended ? "ended after" : "running for", text::format_seconds(job.seconds),
                      text::format_percent(recent.get_rate(Interval::mpi_seconds)),
                      text::format_percent(job.get_mpi_share()));
  if (const auto missing = record.get_missing_ranks(); !missing.empty()) {
    out << style.warning("No data from " + text::format_ranks(missing)) << '\n';
  }
  Table table = make_rate_table(record, ended);
  const std::size_t max_rows = style.lines - 5;
  if (style.terminal && table.rows.size() > max_rows) {
    // The ranks that wait least are those that the others wait for, so both ends matter.
    table.sort_by("mpi_share");
    const auto half = static_cast<std::ptrdiff_t>(max_rows / 2);
    table.rows.erase(table.rows.begin() + half, table.rows.end() - half);
    out << style.dim(text::format("The {} ranks most in MPI, then the {} least", half, half))
        << '\n';
  }
  print_table(out, table, style);
  return out.str();
}

void write_status(const Record &record, bool ended) {
  JsonWriter json(std::cout);
  json.object([&] {
    json.member("running", !ended);
    json.member("ranks", record.size);
    json.member("seconds", Overview(record).seconds);
    write_json(json.key("rates"), make_rate_table(record, ended));
  });
}

}  // namespace

int execute_top(const TopOptions &options) {
  const Style style = Style::detect(STDOUT_FILENO);
  const bool refresh = style.terminal && !options.once && !options.json;
  if (refresh) wait_for_record(options.directory);
  for (bool first = true;; first = false) {
    const Record record = read_status(options);
    const bool ended = has_command_ended(record);
    if (options.json) {
      write_status(record, ended);
      std::cout << '\n';
    } else {
      const char *clear = refresh && !(first && ended) ? "\033[H\033[J" : "";
      std::cout << clear << render_screen(record, ended, Style::detect(STDOUT_FILENO))
                << std::flush;
    }
    if (!refresh || ended) return 0;
    std::this_thread::sleep_for(Seconds(options.interval_seconds));
  }
}

}  // namespace mpit::cli
