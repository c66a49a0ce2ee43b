#include "export/summary.hpp"

#include <future>
#include <ostream>
#include <sstream>
#include <utility>

#include "analysis/notes.hpp"
#include "analysis/overview.hpp"
#include "export/views.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit {
namespace {

constexpr std::size_t max_text_width = 120;
constexpr std::size_t max_finding_lines = 24;
constexpr std::size_t max_function_rows = 6;
constexpr std::size_t max_other_rows = 6;

/// Lays out findings in two columns: their kind and cost, and the rest.
class FindingPrinter {
 public:
  FindingPrinter(const Record &record, const Style &style) : record_(record), style_(style) {}

  void print(std::ostream &out, const std::vector<Finding> &findings) const {
    for (std::size_t i = 0; i < findings.size(); i++) {
      const Finding &finding = findings[i];
      std::string margin = style_.warning(text::format("{:<14}", finding.kind)) +
                           style_.bold(text::format("{:>9} ", format_cost(finding)));
      for (const std::string &line : format_description(finding)) {
        out << std::exchange(margin, std::string(indent, ' ')) << ' ' << line << '\n';
      }
      if (i + 1 < findings.size() && findings[i + 1].advice == finding.advice) continue;
      for (const std::string &line : format_advice(finding))
        out << margin << ' ' << style_.good(line) << '\n';
    }
  }

  /// As many as fit in `lines`, in their order. One of each kind precedes a second of any.
  std::vector<Finding> select_fitting(const std::vector<Finding> &all, std::size_t lines) const {
    std::map<std::string_view, int> kind_counts;
    std::vector<std::pair<int, std::size_t>> priorities;
    priorities.reserve(all.size());
    for (std::size_t i = 0; i < all.size(); i++)
      priorities.emplace_back(kind_counts[all[i].kind]++, i);
    // A possible hint has lower priority than a detected problem.
    for (auto &[priority, i] : priorities) priority += all[i].detail == "possible" ? 3 : 0;
    std::sort(priorities.begin(), priorities.end());

    std::map<std::size_t, const Finding *> selected;
    for (const auto &[priority, i] : priorities) {
      selected[i] = &all[i];
      if (selected.size() == 1 || count_lines(selected) <= lines) continue;
      selected.erase(i);
      break;
    }
    std::vector<Finding> result;
    result.reserve(selected.size());
    for (const auto &[i, finding] : selected) result.push_back(*finding);
    return result;
  }

 private:
  static constexpr std::size_t indent = 24;

  static std::string format_cost(const Finding &finding) {
    if (finding.seconds > 0) return text::format_seconds(finding.seconds);
    return finding.kind == "placement" && finding.bytes > 0 ? text::format_bytes(finding.bytes)
                                                            : "";
  }

  std::size_t get_text_width() const {
    return std::min(style_.columns, max_text_width) - indent - 1;
  }

  std::vector<std::string> format_description(const Finding &finding) const {
    std::vector<std::string> lines = text::wrap(finding.message, get_text_width());
    // A hint's site is only its communicator's creation site, which the message has if necessary.
    if (finding.site < 0 || finding.kind == "hint") return lines;
    const std::string site = (finding.kind == "leak" ? "from " : "at ") +
                             text::sanitize(record_.sites[finding.site].to_string());
    if (text::get_width(lines.back()) + 2 + text::get_width(site) <= get_text_width()) {
      lines.back() += ", " + site;
    } else {
      lines.push_back(text::elide(site, style_.terminal ? get_text_width() : max_text_width));
    }
    return lines;
  }

  std::vector<std::string> format_advice(const Finding &finding) const {
    return text::wrap("Try: " + finding.advice, get_text_width());
  }

  std::size_t count_lines(const std::map<std::size_t, const Finding *> &findings) const {
    std::size_t lines = 0;
    for (std::string_view last; const auto &[i, finding] : findings) {
      lines += format_description(*finding).size();
      if (std::exchange(last, finding->advice) != finding->advice)
        lines += format_advice(*finding).size();
    }
    return lines;
  }

  const Record &record_;
  const Style &style_;
};

void print_headline(std::ostream &out, const Record &record, const Overview &job,
                    const Style &style) {
  const double paused = job.seconds - ratio(job.rank_seconds, record.ranks.size());
  const bool was_paused = std::any_of(record.ranks.begin(), record.ranks.end(),
                                      [](auto &rank) { return rank.paused_seconds > 0; });
  out << style.bold(text::format(
             "{}: {}{}, {} in MPI", text::sanitize(job.title), text::format_seconds(job.seconds),
             was_paused ? text::format(" ({} paused)", text::format_seconds(paused)) : "",
             text::format_percent(job.get_mpi_share())))
      << (record.is_complete() ? "" : style.warning(" (partial)")) << '\n';
}

void print_top_findings(std::ostream &out, const Record &record, const std::vector<Finding> &all,
                        const Style &style) {
  if (all.empty()) {
    out << "\nNo findings.\n";
    return;
  }
  const FindingPrinter printer(record, style);
  const std::vector<Finding> shown = printer.select_fitting(all, max_finding_lines);
  out << '\n' << style.bold("Findings, most costly first");
  if (shown.size() < all.size())
    out << text::format(" ({} of {}; --by finding shows all)", shown.size(), all.size());
  out << '\n';
  printer.print(out, shown);
}

void print_time(std::ostream &out, const Record &record, const Overview &job, const Style &style) {
  const Distribution &time = job.mpi_seconds;
  out << '\n' << style.bold("Time in MPI") << ": " << text::format_seconds(time.get_mean());
  if (time.count > 1) {
    out << text::format(" a rank, from {} (rank {}) to {} (rank {})",
                        text::format_seconds(time.minimum), time.minimum_rank,
                        text::format_seconds(time.maximum), time.maximum_rank);
  }
  out << '\n';
  print_table(out, make_function_table(record).get_first_rows(max_function_rows), style);
}

void print_traffic(std::ostream &out, const Record &record, const Style &style) {
  std::vector<std::string> parts;
  const auto add_calls = [&](const char *bytes, const char *calls, const char *noun) {
    if (record.get_sum(calls) == 0) return;
    const std::string size =
        record.get_sum(bytes) > 0 ? text::format_bytes(record.get_sum(bytes)) + " in " : "";
    parts.push_back(size + text::format_quantity(record.get_sum(calls), noun));
  };
  const auto add_bytes = [&](const char *written, const char *read, const char *where) {
    const Quantity bytes = record.get_sum(written) + record.get_sum(read);
    if (bytes > 0) parts.push_back(text::format_bytes(bytes) + where);
  };
  add_calls("mpit.p2p.sent_bytes", "mpit.p2p.sent_messages", "message");
  add_calls("mpit.collective.bytes", "mpit.collective.calls", "collective call");
  add_bytes("mpit.rma.written_bytes", "mpit.rma.read_bytes", " one-sided");
  add_bytes("mpit.io.written_bytes", "mpit.io.read_bytes", " in files");
  if (!parts.empty())
    out << text::format("{}: {}\n", style.bold("Traffic"), text::join(parts, "; "));
}

void print_optional_table(std::ostream &out, const Table &table, std::string_view view,
                          const Style &style) {
  if (table.rows.empty()) return;
  out << '\n';
  print_table(out, table.get_first_rows(max_other_rows), style);
  if (table.rows.size() > max_other_rows) {
    out << style.dim(text::format("and {} more: --by {}", table.rows.size() - max_other_rows, view))
        << '\n';
  }
}

void print_totals(std::ostream &out, const Record &record, const Overview &job,
                  const Style &style) {
  print_time(out, record, job, style);
  print_traffic(out, record, style);
  if (!job.library_name.empty()) {
    out << style.bold("Library") << ": "
        << text::sanitize(job.library_name + ' ' + job.library_version) << '\n';
  }
  print_optional_table(out, make_setting_table(record), "setting", style);
  print_optional_table(out, make_phase_table(record), "phase", style);
  print_optional_table(out, make_external_variable_table(record), "variable", style);
}

}  // namespace

void print_notes(std::ostream &out, const Record &record, const Style &style) {
  for (const std::string &note : get_notes(record))
    out << style.warning(text::sanitize(note)) << '\n';
}

void print_findings(std::ostream &out, const Record &record, std::size_t limit,
                    const Style &style) {
  std::vector<Finding> findings = compute_findings(record);
  if (findings.empty()) out << "No findings.\n";
  if (limit > 0 && limit < findings.size()) findings.resize(limit);
  FindingPrinter(record, style).print(out, findings);
}

void print_summary(std::ostream &out, const Record &record, const Style &style) {
  if (record.ranks.empty()) return print_notes(out, record, style);
  const Overview job(record);
  auto findings = std::async(compute_findings, std::cref(record));
  std::ostringstream totals;
  print_totals(totals, record, job, style);
  print_headline(out, record, job, style);
  print_notes(out, record, style);
  print_top_findings(out, record, findings.get(), style);
  out << totals.view();
  out << '\n'
      << style.dim(text::format(
             "More: mpit report {} --html FILE, or --by function|site|communicator|peer|rank",
             text::sanitize(record.directory.string())))
      << '\n';
}

}  // namespace mpit
