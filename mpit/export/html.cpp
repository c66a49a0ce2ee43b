// The page: page/page.html, with its style, its scripts and the record's data inserted.

#include <cmath>
#include <future>
#include <ostream>

#include "analysis/notes.hpp"
#include "analysis/overview.hpp"
#include "analysis/samples.hpp"
#include "analysis/time_grid.hpp"
#include "export/exports.hpp"
#include "export/page/files.hpp"
#include "export/views.hpp"
#include "text/format.hpp"

namespace mpit {
namespace {

/// Five significant digits are more than a chart shows, and halve the page.
Quantity round_for_display(Quantity value) {
  if (value <= 0 || value >= 1e4) return std::round(value);
  const double scale =
      std::pow(10, 4 - std::floor(std::log10(std::max(static_cast<double>(value), 1e-12))));
  return std::round(static_cast<double>(value) * scale) / scale;
}

void write_table(JsonWriter &json, const Table &table, std::size_t max_rows = 500) {
  constexpr std::array<std::string_view, 6> units{"text",    "id",    "count",
                                                  "seconds", "bytes", "share"};
  json.object([&] {
    json.key("columns").array(table.columns, [&](const Column &column) {
      json.object([&] {
        json.member("key", column.key);
        json.member("title", column.title);
        json.member("unit", units[static_cast<int>(column.unit)]);
      });
    });
    json.member("total", table.rows.size());
    write_json(json.key("rows"), table.get_first_rows(max_rows));
  });
}

/// Each rank's time in the few functions with the most time, in the rest of MPI, and outside it.
void write_time_by_rank(JsonWriter &json, const Record &record, const Table &functions) {
  constexpr std::size_t max_functions = 6;
  const auto write_series = [&](const auto &seconds) {
    json.array(record.ranks,
               [&](const Rank &rank) { json.value(round_for_display(seconds(rank))); });
  };
  json.object([&] {
    json.key("ranks").array(record.ranks, [&](const Rank &rank) { json.value(rank.rank); });
    json.key("run");
    write_series([](const Rank &rank) { return rank.get_measured_seconds(); });
    json.key("mpi");
    write_series([&](const Rank &rank) { return record.get_mpi_seconds(rank); });
    json.key("functions").array(functions.get_first_rows(max_functions).rows, [&](const auto &row) {
      const int variable =
          record.variables.find(text::format("mpit.{}.seconds", *row[0].get_text()));
      json.object([&] {
        json.member("name", *row[0].get_text());
        json.key("seconds");
        write_series([&](const Rank &rank) { return rank.values[variable]; });
      });
    });
  });
}

/// A rank-to-rank matrix as a flat list of rank, peer and value. Where that would be too long,
/// square blocks of ranks are summed.
void write_matrix(JsonWriter &json, const Record &record, std::string_view variable) {
  constexpr std::ptrdiff_t max_cells = 1 << 18;
  constexpr int blocks_if_dense = 256;
  std::ptrdiff_t cells = 0;
  for (const Rank &rank : record.ranks) {
    const SparseArray &peers = record.get_array(rank, variable);
    cells += std::ssize(peers);
  }
  const int block = cells <= max_cells ? 1 : (record.size + blocks_if_dense - 1) / blocks_if_dense;
  json.object([&] {
    json.member("block", block);
    json.key("cells").list([&] {
      for (auto rank = record.ranks.begin(); rank != record.ranks.end();) {
        const int row = rank->rank / block;
        std::vector<SparseArray::Element> sums;
        for (; rank != record.ranks.end() && rank->rank / block == row; ++rank) {
          for (const auto &[peer, value] : record.get_array(*rank, variable))
            sums.push_back({peer / block, value});
        }
        for (const auto &[column, value] : SparseArray(std::move(sums))) {
          json.value(row * block);
          json.value(column * block);
          json.value(round_for_display(value));
        }
      }
    });
  });
}

void write_timeline(JsonWriter &json, const Record &record) {
  constexpr std::size_t max_lines = 6;
  const TimeGrid grid(record);
  std::vector<Distribution> shares(grid.steps);
  std::map<int, std::vector<Quantity>> lines;  // by rank
  const std::vector<Interval> totals =
      grid.sum_over_ranks(record, [&](const Rank &rank, auto, std::span<const Interval> steps) {
        for (std::size_t index = 0; const Interval &step : steps) {
          if (step.seconds == 0) break;
          const double share = step.get_rate(Interval::mpi_seconds);
          shares[index++].add(rank.rank, share);
          if (record.ranks.size() <= max_lines)
            lines[rank.rank].push_back(round_for_display(share));
        }
      });
  json.object([&] {
    json.member("step", grid.step_seconds);
    json.key("ranks").list([&] {
      if (record.ranks.size() > max_lines) return;
      for (const Rank &rank : record.ranks) json.array(lines[rank.rank]);
    });
    json.key("minimum").array(
        shares, [&](const Distribution &share) { json.value(round_for_display(share.minimum)); });
    json.key("mean").array(shares, [&](const Distribution &share) {
      json.value(round_for_display(share.get_mean()));
    });
    json.key("maximum").array(
        shares, [&](const Distribution &share) { json.value(round_for_display(share.maximum)); });
    for (const auto total : {Interval::sent_bytes, Interval::collective_bytes, Interval::rma_bytes,
                             Interval::io_bytes}) {
      json.key(Interval::names[total]).array(totals, [&](const Interval &step) {
        json.value(round_for_display(step.get_rate(total)));
      });
    }
  });
}

/// For each sampled variable, the series of the ranks with the largest values.
void write_samples(JsonWriter &json, const Record &record) {
  constexpr std::size_t max_lines = 6;
  using RankSeries = SampledVariable::RankSeries;
  json.list([&] {
    for (auto &[name, ranks] : get_sampled_variables(record)) {
      std::ranges::stable_sort(ranks, std::greater(), &RankSeries::maximum);
      const auto write_series = [&](const RankSeries &entry) {
        json.object([&] {
          json.member("rank", entry.rank);
          json.key("points").array(entry.series->points, [&](const SampleSeries::Point &point) {
            json.array(std::array<Quantity, 3>{point.seconds, point.value, point.maximum});
          });
        });
      };
      json.object([&] {
        json.member("name", name);
        json.member("rank_count", ranks.size());
        json.key("series").array(std::span(ranks).first(std::min(ranks.size(), max_lines)),
                                 write_series);
      });
    }
  });
}

void write_overview(JsonWriter &json, const Record &record) {
  const Overview job(record);
  json.member("version", MPIT_VERSION);
  json.member("title", job.title);
  json.key("command").array(record.run.command);
  json.member("library",
              job.library_name.empty() ? "" : job.library_name + ' ' + job.library_version);
  json.member("started", record.run.started);
  json.member("complete", record.is_complete());
  json.key("notes").array(get_notes(record));
  json.member("size", record.size);
  json.member("seconds", job.seconds);
  json.member("rank_seconds", job.rank_seconds);
  json.member("share", job.get_mpi_share());
  json.member("min_share", job.mpi_share.minimum);
  json.member("max_share", job.mpi_share.maximum);
  json.key("sums").object([&] {
    for (const char *name : {"mpi.calls", "p2p.sent_messages", "p2p.sent_bytes", "collective.calls",
                             "collective.bytes", "rma.written_bytes", "rma.read_bytes",
                             "io.written_bytes", "io.read_bytes"}) {
      json.member(name, record.get_sum(text::format("mpit.{}", name)));
    }
  });
}

void write_data(std::ostream &out, const Record &record) {
  constexpr std::size_t max_findings = 200, max_ranks = 10'000;
  auto pending_findings = std::async(compute_findings, std::cref(record));
  auto sites = std::async(make_site_table, std::cref(record));
  auto communicators = std::async(make_communicator_table, std::cref(record));
  auto sizes = std::async(make_size_table, std::cref(record));
  auto variables = std::async(make_external_variable_table, std::cref(record));
  const Table functions = make_function_table(record);
  JsonWriter json(out);
  json.object([&] {
    write_overview(json, record);
    write_time_by_rank(json.key("time"), record, functions);
    write_timeline(json.key("timeline"), record);
    write_samples(json.key("samples"), record);
    json.key("matrices").object([&] {
      for (const char *name :
           {"sent_bytes", "sent_messages", "recv_wait_seconds", "send_wait_seconds"}) {
        write_matrix(json.key(name), record, text::format("mpit.peer.{}", name));
      }
    });
    std::vector<Finding> findings = pending_findings.get();
    json.member("finding_count", findings.size());
    findings.resize(std::min(findings.size(), max_findings));
    write_findings(json.key("findings"), record, findings);
    json.key("tables").object([&] {
      Table ranks = make_rank_table(record);
      if (ranks.rows.size() > max_ranks) ranks.sort_by("mpi_seconds");
      write_table(json.key("functions"), functions);
      write_table(json.key("sites"), sites.get());
      write_table(json.key("communicators"), communicators.get());
      write_table(json.key("ranks"), ranks, max_ranks);
      write_table(json.key("sizes"), sizes.get());
      write_table(json.key("phases"), make_phase_table(record));
      write_table(json.key("settings"), make_setting_table(record));
      write_table(json.key("variables"), variables.get());
    });
  });
}

}  // namespace

void write_html(std::ostream &out, const Record &record) {
  std::string_view rest = page::html;
  const auto copy_up_to = [&](std::string_view marker) -> std::ostream & {
    const std::size_t position = rest.find(marker);
    out << rest.substr(0, position);
    rest.remove_prefix(position + marker.size());
    return out;
  };
  copy_up_to("@STYLE@") << page::style;
  write_data(copy_up_to("@DATA@"), record);
  copy_up_to("@CHART_LIBRARY@") << page::chart_library;
  copy_up_to("@SCRIPT@") << page::elements << page::charts << page::heat_map << page::script;
  out << rest;
}

}  // namespace mpit
