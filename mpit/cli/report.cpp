#include <unistd.h>

#include <fstream>
#include <iostream>
#include <system_error>

#include "cli/subcommands.hpp"
#include "export/exports.hpp"
#include "export/summary.hpp"
#include "export/views.hpp"
#include "text/format.hpp"

namespace mpit::cli {
namespace {

void write_file(const std::string &path, const Record &record,
                void (&write)(std::ostream &, const Record &)) {
  if (path == "-") return write(std::cout, record);
  std::ofstream file(path, std::ios::binary);
  if (file) write(file, record);
  if (!file.flush())
    throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  std::cerr << "Wrote " << text::sanitize(path) << '\n';
}

void print_view(const Record &record, const ReportOptions &options) {
  const std::string_view name = options.view.empty() ? "function" : std::string_view(options.view);
  const Style style = Style::detect(STDOUT_FILENO);
  print_notes(std::cerr, record, Style::detect(STDERR_FILENO));
  if (name == "finding" && !options.json && !options.csv) {
    return print_findings(std::cout, record, options.max_rows, style);
  }
  if (name == "finding" && options.json) {
    std::vector<Finding> findings = compute_findings(record);
    if (options.max_rows > 0 && options.max_rows < findings.size())
      findings.resize(options.max_rows);
    JsonWriter json(std::cout);
    return write_findings(json, record, findings);
  }
  const View &view = *std::ranges::find(get_views(), name, &View::name);
  Table table = options.max_rows > 0 && view.make_first_rows
                    ? view.make_first_rows(record, options.max_rows)
                    : view.make_table(record);
  if (options.max_rows > 0) table = table.get_first_rows(options.max_rows);
  if (options.csv) {
    write_csv(std::cout, table);
  } else if (options.json) {
    JsonWriter json(std::cout);
    write_json(json, table);
  } else if (table.rows.empty()) {
    std::cout << text::format("The record has nothing to show by {}.\n", name);
  } else {
    print_table(std::cout, table, style);
  }
}

}  // namespace

std::vector<std::string> get_view_names() {
  std::vector<std::string> names;
  for (const View &view : get_views()) names.emplace_back(view.name);
  return names;
}

int execute_report(const ReportOptions &options) {
  const Record record = read_record(options.directory, {.job = options.job});
  if (!options.html_path.empty()) write_file(options.html_path, record, write_html);
  if (!options.trace_path.empty()) write_file(options.trace_path, record, write_perfetto);
  if (options.csv || options.max_rows > 0 || !options.view.empty()) {
    print_view(record, options);
  } else if (options.json) {
    write_json_report(std::cout, record);
  } else if (options.html_path.empty() && options.trace_path.empty()) {
    print_summary(std::cout, record, Style::detect(STDOUT_FILENO));
  } else {
    print_notes(std::cerr, record, Style::detect(STDERR_FILENO));
  }
  if (options.json) std::cout << '\n';
  return 0;
}

}  // namespace mpit::cli
