#include "format/rank_file_reader.hpp"

#include <charconv>
#include <map>

#include "format/json_lines.hpp"

namespace mpit {
namespace {

void check_row_count(std::size_t row_count) {
  if (row_count >= limits::rows) {
    throw FormatError("more than " + std::to_string(limits::rows) + " rows of a type");
  }
}

template <typename Row>
void append_row(std::vector<Row> &rows, Row row) {
  check_row_count(rows.size());
  rows.push_back(std::move(row));
}

/// A reading of the call in progress can be ahead of its final time, so a total may be negative.
double read_total(const Json &value) {
  return std::clamp(static_cast<double>(value.get_number()), 0.0, limits::amount);
}

Interval read_interval(const Json &line) {
  Interval interval{static_cast<double>(line["seconds"].get_number({0, limits::amount}))};
  for (std::size_t i = 0; i < Interval::names.size(); i++) {
    interval.totals[i] = read_total(line[Interval::names[i]]);
  }
  return interval;
}

std::vector<Interval> read_timeline(const Json &line) {
  check_row_count(line["time"].size());
  std::vector<Interval> timeline;
  timeline.reserve(line["time"].size());
  double start = 0;
  line["time"].for_each([&](const Json &time) {
    const double end = std::max(start, static_cast<double>(time.get_number({0, limits::amount})));
    timeline.push_back({end - std::exchange(start, end)});
  });
  for (std::size_t total = 0; total < Interval::names.size(); total++) {
    auto interval = timeline.begin();
    line[Interval::names[total]].for_each([&](const Json &value) {
      if (interval == timeline.end()) throw FormatError("arrays differ in length");
      interval++->totals[total] = read_total(value);
    });
  }
  return timeline;
}

schema::Array read_array(const Json &line) {
  auto array = line.get_row<schema::Array>();
  if (line["index"].size() != line["values"].size()) throw FormatError("arrays differ in length");
  std::vector<SparseArray::Element> elements;
  elements.reserve(line["index"].size());
  line["index"].for_each([&](const Json &index) {
    elements.push_back({index.get_integer({0, array.count - 1.0}), 0});
  });
  auto element = elements.begin();
  line["values"].for_each([&](const Json &value) {
    if (element != elements.end()) element++->value = value.get_number();
  });
  array.elements = SparseArray(std::move(elements));
  return array;
}

/// Converts the lines of one file to a snapshot.
class LineConverter {
 public:
  LineConverter(schema::Snapshot &snapshot, int rank) : snapshot_(snapshot), rank_(rank) {}

  void convert(std::string_view type, const Json &line) {
    if (type == "wait") {
      line["peer"].get_integer({-1, snapshot_.status.size - 1.0});
      append_row(snapshot_.waits, line.get_row<schema::Wait>());
    } else if (type == "site") {
      append_row(snapshot_.sites, line.get_row<schema::Site>());
    } else if (type == "array") {
      snapshot_.arrays.push_back(read_array(line));
    } else if (type == "comm") {
      convert_comm(line);
    } else if (type == "rank") {
      convert_header(line);
    } else if (type == "values") {
      convert_values(line);
    } else if (type == "timeline") {
      snapshot_.timeline = read_timeline(line);
    } else if (type == "recent") {
      snapshot_.recent = read_interval(line);
    } else if (type == "module") {
      append_row(snapshot_.modules, line.get_row<schema::Module>());
    } else if (type == "setting") {
      append_row(snapshot_.settings, line.get_row<Setting>());
    } else if (type == "phase") {
      append_row(snapshot_.phases, line.get_row<schema::Phase>());
    } else if (type == "variable") {
      snapshot_.variables.push_back(line.get_row<schema::Variable>());
    }
  }

 private:
  void convert_header(const Json &line) {
    auto status = line.get_row<schema::Status>();
    if (status.rank != rank_) {
      throw FormatError("the header has rank=" + std::to_string(status.rank) +
                        ", but the file name has another rank, " + std::to_string(rank_));
    }
    line["size"].get_integer({rank_ + 1.0, limits::ranks});
    snapshot_.status = std::move(status);
  }

  void convert_values(const Json &line) {
    line["values"].for_each_member([&](std::string_view name, const Json &value) {
      if (value.is_string()) {
        snapshot_.texts.push_back({std::string(name), std::string(value.get_string())});
      } else {
        snapshot_.values.push_back({std::string(name), value.get_number()});
      }
    });
    snapshot_.status.mpi_seconds = read_total(line["values"]["mpit.mpi.seconds"]);
  }

  void convert_comm(const Json &line) {
    auto comm = line.get_row<schema::Comm>();
    std::vector<SparseArray::Element> values;
    line["values"].for_each_member([&](std::string_view name, const Json &value) {
      if (value.is_string()) return;
      check_row_count(comm_variable_rows_.size());
      const auto [entry, is_new] =
          comm_variable_rows_.try_emplace(std::string(name), comm_variable_rows_.size());
      if (is_new) snapshot_.comm_variables.push_back({entry->first});
      values.push_back({entry->second, value.get_number()});
    });
    comm.values = SparseArray(std::move(values));
    append_row(snapshot_.comms, std::move(comm));
  }

  schema::Snapshot &snapshot_;
  int rank_;
  std::map<std::string, int> comm_variable_rows_;
};

}  // namespace

std::optional<int> parse_rank_file_name(std::string_view file_name) {
  constexpr std::string_view prefix = "rank-";
  if (!file_name.starts_with(prefix)) return {};
  file_name.remove_prefix(prefix.size());
  int rank = -1;
  std::from_chars(file_name.data(), file_name.data() + file_name.size(), rank);
  if (rank < 0 || rank >= limits::ranks || file_name != std::to_string(rank) + ".jsonl") return {};
  return rank;
}

FileContents read_rank_file(const std::string &file, int rank, schema::Detail detail) try {
  thread_local JsonLinesReader reader;
  FileContents contents;
  schema::Snapshot &snapshot = contents.snapshots.emplace_back();
  LineConverter converter(snapshot, rank);
  contents.error = reader.read(file, "rank", 1, [&](std::string_view type, const Json &line) {
    const bool is_status = type == "rank" || type == "values" || type == "recent";
    if (detail == schema::Detail::status && !is_status) return false;
    if (detail != schema::Detail::timeline || type == "rank" || type == "timeline") {
      converter.convert(type, line);
    }
    return true;
  });
  snapshot.is_intact = contents.error.empty();
  if (snapshot.status.size == 0) contents.snapshots.clear();
  return contents;
} catch (const VersionError &error) {
  throw FormatError(error.what());
}

}  // namespace mpit
