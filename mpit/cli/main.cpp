#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>

#include "cli/subcommands.hpp"
#include "launch/child_process.hpp"
#include "launch/tuning/statistics.hpp"
#include "text/strings.hpp"

namespace mpit::cli {
namespace {

constexpr const char *command_option = "COMMAND";

/// Makes each occurrence of `option` take exactly one argument.
CLI::Option *make_repeatable(CLI::Option *option) { return option->allow_extra_args(false); }

void add_top_option(CLI::App &app, std::size_t &row_count, const char *description) {
  app.add_option("--top", row_count, description)
      ->check(CLI::Range(0, 1 << 30).description(""))
      ->type_name("N");
}

void add_record_options(CLI::App &app, std::string &directory, std::size_t &job) {
  app.add_option("DIR", directory, "The record: the directory that `mpit run` wrote")
      ->required()
      ->type_name("");
  app.add_option("--job", job, "Which of the command's MPI jobs to show, from 1")
      ->check(CLI::Range(1, 1 << 30).description(""))
      ->type_name("N");
}

void add_mpi_option(CLI::App &app, JobOptions &options) {
  app.add_option("--mpi", options.mpi_library,
                 "The job's MPI library, if mpit cannot tell: mpich, openmpi or a path")
      ->type_name("NAME|PATH");
}

void add_job_options(CLI::App &app, JobOptions &options) {
  add_mpi_option(app, options);
  make_repeatable(app.add_option("--set", options.assignments,
                                 "Set a control variable of mpit or the MPI library; repeatable"))
      ->type_name("NAME=VALUE");
  make_repeatable(app.add_option("--config", options.config_files,
                                 "Read NAME=VALUE lines from a file; --set overrides them"))
      ->type_name("FILE");
  app.add_option(command_option, "The command that starts the job, after --")->required();
}

/// Also accepts a view's plural, and "comm".
std::string normalize_view_name(std::string name) {
  name = text::to_lower(name);
  if (name.ends_with('s')) name.pop_back();
  if (name == "comm") return "communicator";
  if (std::ranges::contains(get_view_names(), name)) return name;
  throw CLI::ValidationError("expected one of " + text::join(get_view_names(), ", "));
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "mpit " MPIT_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Start with: mpit run -- mpiexec -n 4 ./app\n"
        "More in `mpit SUBCOMMAND --help` and `man mpit`.");
    add_run();
    add_report();
    add_diff();
    add_top();
    add_tune();
    add_list();
  }

  /// Runs the subcommand that `arguments` name, and returns the exit status.
  int execute(std::vector<std::string> arguments) {
    if (!arguments.empty() && !arguments[0].starts_with('-')) {
      extract_command(find_subcommand(arguments[0]), arguments);
    }
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::ParseError &error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return 2;
    }
    if (!std::cout.flush() || std::ferror(stdout))
      throw std::runtime_error("cannot write to stdout");
    return status_;
  }

 private:
  const CLI::App &find_subcommand(const std::string &name) const {
    std::vector<std::string> names;
    for (const CLI::App *subcommand : app_.get_subcommands({})) {
      if (subcommand->check_name(name)) return *subcommand;
      names.push_back(subcommand->get_name());
    }
    throw std::runtime_error("no subcommand is named \"" + name + "\"." +
                             text::suggest_names(name, names) + "\n`mpit --help` shows them all.");
  }

  /// Moves the job's command from `arguments` to `command_`, because CLI11 would parse options and
  /// lists in it. It starts after "--" or, if it is required, at the first positional argument.
  void extract_command(const CLI::App &subcommand, std::vector<std::string> &arguments) {
    if (!subcommand.get_option_no_throw("--mpi")) return;
    const bool is_required = subcommand.get_option_no_throw(command_option) != nullptr;
    const auto end = arguments.end();
    auto start = is_required ? arguments.begin() + 1 : std::ranges::find(arguments, "--");
    while (start != end && start->starts_with('-') && *start != "--") {
      const CLI::Option *option = subcommand.get_option_no_throw(*start++);
      if (option && option->get_items_expected_min() > 0 && start != end) start++;
    }
    command_.assign(start != end && *start == "--" ? start + 1 : start, end);
    arguments.erase(start, end);
    if (is_required && !command_.empty()) arguments.emplace_back(command_option);
  }

  void add_run() {
    CLI::App &app =
        *app_.add_subcommand("run", "Run a job, record its use of MPI and summarise it");
    app.add_option("-o,--output", run_.output_directory,
                   "The record's directory (default: mpit-DATE-TIME); no record is overwritten")
        ->type_name("DIR");
    app.add_flag("-q,--quiet", run_.quiet, "Print no summary");
    make_repeatable(
        app.add_option("--sample", run_.sample_patterns,
                       "Also record the matching performance variables over time; repeatable"))
        ->type_name("PATTERN");
    add_job_options(app, run_.job);
    app.footer(R"(The job keeps its input, output and exit status. The summary goes to stderr.

Examples:
  mpit run -- mpiexec -n 4 ./app
  mpit run -o synced --set mpit.sync_collectives=on -- srun ./app input.dat)");
    app.callback([this] {
      run_.job.command = command_;
      status_ = execute_run(run_);
    });
  }

  void add_report() {
    CLI::App &app =
        *app_.add_subcommand("report", "Show a record: findings, tables, a page or a trace");
    add_record_options(app, report_.directory, report_.job);
    app.add_option("--by", report_.view, "Show one table: " + text::join(get_view_names(), ", "))
        ->transform(normalize_view_name)
        ->type_name("VIEW");
    add_top_option(app, report_.max_rows, "Show only the table's first N rows");
    auto *json =
        app.add_flag("--json", report_.json, "Print the whole report, or the table, as JSON");
    app.add_flag("--csv", report_.csv, "Print the table (by default, by function) as CSV")
        ->excludes(json);
    app.add_option("--html", report_.html_path, "Write a page with charts that needs no network")
        ->type_name("FILE");
    app.add_option("--trace", report_.trace_path,
                   "Write the timeline for Perfetto; with no FILE, print it")
        ->expected(0, 1)
        ->default_str("-")
        ->type_name("[FILE]");
    app.footer(R"(With no option, prints one screen that begins with the findings.

Examples:
  mpit report first --by site --top 20
  mpit report first --by peer --csv > peers.csv
  mpit report first --html first.html)");
    app.callback([this] { status_ = execute_report(report_); });
  }

  void add_diff() {
    CLI::App &app = *app_.add_subcommand("diff", "Show what changed between two records");
    app.add_option("RECORD", diff_.before,
                   "BEFORE and AFTER; with --after, only records from before")
        ->required()
        ->type_name("");
    app.add_option("--after", diff_.after, "Repeated runs: compare each side's median run")
        ->type_name("DIR");
    app.add_option("--fail-above", diff_.max_increase_percent,
                   "Exit with 1 if the run time grew by more, or a later run is incomplete")
        ->check(CLI::Range(0.0, 1e9).description(""))
        ->type_name("PERCENT");
    add_top_option(app, diff_.max_rows, "Rows in each table (default 8; 0 for all)");
    app.add_flag("--json", diff_.json, "Print all changes as JSON");
    app.footer(
        R"(Compares totals, settings, findings, functions and call sites, largest change first.

Examples:
  mpit diff first second
  mpit diff --fail-above 5 main-* --after branch-*)");
    app.callback([this] { status_ = execute_diff(diff_); });
  }

  void add_top() {
    CLI::App &app = *app_.add_subcommand("top", "Watch a running job's rates, rank by rank");
    add_record_options(app, top_.directory, top_.job);
    app.add_option("--interval", top_.interval_seconds, "Time between screens (default 1)")
        ->check(CLI::Range(0.1, 3600.0).description(""))
        ->type_name("SECONDS");
    app.add_flag("--once", top_.once, "Print one screen, as when the output is not a terminal");
    app.add_flag("--json", top_.json, "Print the current rates as JSON");
    app.footer(R"(Refreshes until the job ends, or Ctrl-C. It only reads the record.

Example:
  mpit run -o live -- mpiexec -n 4 ./app &
  mpit top live)");
    app.callback([this] { status_ = execute_top(top_); });
  }

  void add_tune() {
    CLI::App &app = *app_.add_subcommand("tune", "Find the settings that make a job faster");
    const auto add_duration = [&](const char *name, double &seconds, const char *description) {
      const std::map<std::string, double> units{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
      app.add_option(name, seconds, description)
          ->transform(CLI::AsNumberWithUnit(units).description(""))
          ->check(CLI::Range(0.001, 1e7).description(""))
          ->type_name("TIME");
    };
    const auto add_count = [&](const char *name, std::size_t &count, std::size_t minimum,
                               const char *description) {
      app.add_option(name, count, description)
          ->check(CLI::Range(minimum, 50UZ).description(""))
          ->type_name("N")
          ->capture_default_str();
    };
    make_repeatable(app.add_option("--vary", tune_.varied_parameters,
                                   "Try these values, or all choices of NAME; repeatable"))
        ->type_name("NAME[=A,B,C]");
    add_duration("--budget", tune_.budget_seconds,
                 "The time for all runs: 90, 10m (the default), 2h");
    add_duration("--timeout", tune_.timeout_seconds,
                 "The limit for one run (default: 5 s + 5 x the first)");
    add_count("--repeats", tune_.screening_rounds, 1, "Runs of each candidate");
    add_count("--confirm", tune_.confirmation_rounds, tuning::min_run_count,
              "Fresh runs of the best one");
    app.add_option("-o,--output", tune_.output_stem, "Write the result to STEM.conf and STEM.env")
        ->type_name("STEM")
        ->capture_default_str();
    app.add_option("--check", tune_.check_command,
                   "A shell command that validates each run, with the run's output on stdin")
        ->type_name("COMMAND");
    add_job_options(app, tune_.job);
    app.footer(
        R"(The command runs dozens of times, with its output hidden: give it a short, typical input.
Without --vary, mpit tries the algorithms of the collectives that take the most time.

Examples:
  mpit tune -- mpiexec -n 4 ./app
  mpit tune --budget 30m --vary MPIR_CVAR_BCAST_SHORT_MSG_SIZE=4096,65536 -- srun ./app)");
    app.callback([this] {
      tune_.job.command = command_;
      status_ = execute_tune(tune_);
    });
  }

  void add_list() {
    CLI::App &app = *app_.add_subcommand("list", "Show the variables and events, by category");
    app.add_option("PATTERN", list_.patterns,
                   "Part of a variable's or category's name, or a glob; in any letter case")
        ->type_name("");
    make_repeatable(app.add_option("-k,--kind", list_.kinds, "Only these kinds"))
        ->delimiter(',')
        ->transform(CLI::IsMember({"control", "performance", "event"}, CLI::ignore_case))
        ->type_name("");
    const std::vector<std::string> levels(verbosity_names.begin(), verbosity_names.end());
    app.add_option(
           "-v,--verbosity", list_.verbosity,
           "Only up to this level: user-, tuner- or mpidev-, then basic, detailed or verbose")
        ->transform(CLI::IsMember(levels, CLI::ignore_case).description(""))
        ->type_name("LEVEL");
    app.add_flag("-l,--long", list_.long_format, "Show whole descriptions, types and scopes");
    add_mpi_option(app, list_.job);
    app.add_flag("--json", list_.json, "Print JSON");
    app.footer(
        R"(A control variable is shown with its value in this environment, and its legal choices.
A job's command after -- selects that job's MPI library; it is not run.

Examples:
  mpit list --verbosity user-basic
  mpit list --kind control allreduce -- mpiexec -n 4 ./app
  mpit list 'mpit.p2p.*' --json)");
    app.callback([this] {
      list_.job.command = command_;
      status_ = execute_list(list_);
    });
  }

  CLI::App app_{"Find out where an MPI job spends its time, and what to change.", "mpit"};
  launch::Command command_;
  RunOptions run_;
  ReportOptions report_;
  DiffOptions diff_;
  TopOptions top_;
  TuneOptions tune_;
  ListOptions list_;
  int status_ = 0;
};

}  // namespace
}  // namespace mpit::cli

int main(int argc, char **argv) try {
  return mpit::cli::CommandLine().execute({argv + 1, argv + argc});
} catch (const std::bad_alloc &) {
  std::fputs("mpit: not enough memory for this output\n", stderr);
  return 2;
} catch (const std::exception &error) {
  std::fprintf(stderr, "mpit: %s\n", error.what());
  const auto *exit_error = dynamic_cast<const mpit::launch::ExitError *>(&error);
  return exit_error ? exit_error->status : 2;
}
