// What a rank records: the one definition for the writer and for the readers of every version.
// doc/record-format.md gives the meaning of each table and column.
//
// A row type lists its columns in `visit_columns` as `visit(id, name, accessor[, range])`. The id
// identifies the column in version 2, and the name in JSON. An id is never reused; readers skip
// those that they do not know, and an absent column is 0 or empty.
#pragma once

#include <array>

#include "format/sparse_array.hpp"

namespace mpit {

enum class RankState { running, finished, aborted, exited };
inline constexpr std::array<std::string_view, 4> rank_state_names{"running", "finished", "aborted",
                                                                  "exited"};
constexpr std::span<const std::string_view> get_names(RankState) { return rank_state_names; }

enum class WaitKind { receive, send, collective, sync };
inline constexpr std::array<std::string_view, 4> wait_kind_names{"receive", "send", "collective",
                                                                 "sync"};
constexpr std::span<const std::string_view> get_names(WaitKind) { return wait_kind_names; }

/// The values that a numeric column accepts, inclusive.
struct ValueRange {
  double minimum, maximum;
};

/// A duration, and the totals of what happened in it.
struct Interval {
  enum Total {
    mpi_seconds,
    calls,
    sent_messages,
    sent_bytes,
    received_bytes,
    collective_bytes,
    rma_bytes,
    io_bytes,
  };
  static constexpr std::array<std::string_view, 8> names{
      "mpi_seconds",      "calls",     "sent_messages", "sent_bytes", "received_bytes",
      "collective_bytes", "rma_bytes", "io_bytes"};

  double seconds = 0;
  std::array<double, names.size()> totals{};

  double get_rate(Total total) const { return ratio(totals[total], seconds); }

  /// Adds `factor` times the duration and the totals of `other`.
  void add(const Interval &other, double factor = 1) {
    seconds += other.seconds * factor;
    for (std::size_t i = 0; i < totals.size(); i++) totals[i] += other.totals[i] * factor;
  }

  static void visit_columns(auto visit) {
    visit(1, "seconds", &Interval::seconds);
    for (std::size_t i = 0; i < names.size(); i++) {
      visit(2 + i, names[i], [i](auto &row) -> auto & { return row.totals[i]; });
    }
  }
};

struct Setting {
  std::string name, requested, value, error;

  static void visit_columns(auto visit) {
    visit(1, "name", &Setting::name);
    visit(2, "asked", &Setting::requested);
    visit(3, "value", &Setting::value);
    visit(4, "error", &Setting::error);
  }
};

namespace schema {

struct Status {
  int rank = 0, size = 0, pid = 0, abort_code = 0, phase = 0;
  std::uint64_t world = 0;
  std::string host, program, function;
  double started = 0, seconds = 0, paused_seconds = 0, call_seconds = 0, mpi_seconds = 0;
  RankState state = RankState::running;
  bool is_post_mortem = false;

  static void visit_columns(auto visit) {
    visit(1, "rank", &Status::rank, ValueRange{0, limits::ranks - 1});
    visit(2, "size", &Status::size, ValueRange{1, limits::ranks});
    visit(3, "world", &Status::world);
    visit(4, "host", &Status::host);
    visit(5, "pid", &Status::pid);
    visit(6, "program", &Status::program);
    visit(7, "started", &Status::started);
    visit(8, "seconds", &Status::seconds);
    visit(9, "paused_seconds", &Status::paused_seconds);
    visit(10, "state", &Status::state);
    visit(11, "abort_code", &Status::abort_code);
    visit(12, "function", &Status::function);
    visit(13, "call_seconds", &Status::call_seconds);
    visit(14, "phase", &Status::phase);
    visit(15, "mpi_seconds", &Status::mpi_seconds);
    visit(16, "post_mortem", &Status::is_post_mortem);
  }
};

template <typename Value>
struct NamedValue {
  std::string name;
  Value value{};

  static void visit_columns(auto visit) {
    visit(1, "name", &NamedValue::name);
    visit(2, "value", &NamedValue::value);
  }
};

struct Text {
  std::string text;

  static void visit_columns(auto visit) { visit(1, "text", &Text::text); }
};

struct Array {
  std::string name;
  int count = 0;
  SparseArray elements;

  static void visit_columns(auto visit) {
    visit(1, "name", &Array::name);
    visit(2, "count", &Array::count, ValueRange{0, limits::ranks});
    visit(3, "elements", &Array::elements);
  }
};

struct Comm {
  std::uint64_t identity = 0, count = 0, live = 0;
  std::string name;
  int rank = 0, size = 0, remote_size = 0, assertions = 0, site = 0;
  SparseArray members;  ///< triples of first world rank, step and length
  SparseArray values;   ///< by row of Snapshot::comm_variables

  static void visit_columns(auto visit) {
    visit(1, "identity", &Comm::identity);
    visit(2, "name", &Comm::name);
    visit(3, "rank", &Comm::rank);
    visit(4, "size", &Comm::size, ValueRange{0, limits::ranks});
    visit(5, "remote_size", &Comm::remote_size, ValueRange{0, limits::ranks});
    visit(6, "assertions", &Comm::assertions);
    visit(7, "site", &Comm::site);
    visit(8, "count", &Comm::count);
    visit(9, "live", &Comm::live);
    visit(10, "members", &Comm::members);
    visit(11, "values", &Comm::values);
  }
};

struct Module {
  int id = 0;
  std::string path, build_id, file_stamp;

  static void visit_columns(auto visit) {
    visit(1, "id", &Module::id);
    visit(2, "path", &Module::path);
    visit(3, "build_id", &Module::build_id);
    visit(4, "file_stamp", &Module::file_stamp);
  }
};

struct Site {
  int id = 0, module = 0;
  std::string function, object;
  std::uint64_t offset = 0, calls = 0, bytes = 0, empty_polls = 0, live = 0;
  double seconds = 0, imbalance_seconds = 0;

  static void visit_columns(auto visit) {
    visit(1, "id", &Site::id);
    visit(2, "function", &Site::function);
    visit(3, "module", &Site::module);
    visit(4, "offset", &Site::offset);
    visit(5, "calls", &Site::calls);
    visit(6, "bytes", &Site::bytes);
    visit(7, "seconds", &Site::seconds);
    visit(8, "empty_polls", &Site::empty_polls);
    visit(9, "imbalance_seconds", &Site::imbalance_seconds);
    visit(10, "object", &Site::object);
    visit(11, "live", &Site::live);
  }
};

/// `CommId` is a communicator's identity in a file, and its index in the model.
template <typename CommId>
struct BasicWait {
  WaitKind kind = WaitKind::receive;
  int site = 0;
  CommId comm = 0;
  int peer = 0, size_class = 0, duration_class = 0;
  double calls = 0, bytes = 0, seconds = 0;

  static void visit_columns(auto visit) {
    visit(1, "kind", &BasicWait::kind);
    visit(2, "site", &BasicWait::site);
    visit(3, "comm", &BasicWait::comm);
    visit(4, "peer", &BasicWait::peer, ValueRange{-1, limits::ranks - 1});
    visit(5, "size_class", &BasicWait::size_class, ValueRange{0, 63});
    visit(6, "duration_class", &BasicWait::duration_class);
    visit(7, "calls", &BasicWait::calls);
    visit(8, "bytes", &BasicWait::bytes);
    visit(9, "seconds", &BasicWait::seconds);
  }
};
using Wait = BasicWait<std::uint64_t>;

struct Phase : Interval {
  int level = 0;
  bool is_other = false;
  std::uint64_t entries = 0;

  static void visit_columns(auto visit) {
    Interval::visit_columns(visit);
    visit(32, "level", &Phase::level);
    visit(33, "other", &Phase::is_other);
    visit(34, "entries", &Phase::entries);
  }
};

struct Variable {
  std::string name, variable_class, description;

  static void visit_columns(auto visit) {
    visit(1, "name", &Variable::name);
    visit(2, "class", &Variable::variable_class);
    visit(3, "description", &Variable::description);
  }
};

/// The arrays are indexed by point.
struct Samples {
  std::string name;
  int count = 0;
  SparseArray seconds, values, minima, maxima;

  static void visit_columns(auto visit) {
    visit(1, "name", &Samples::name);
    visit(2, "count", &Samples::count, ValueRange{0, 1024});
    visit(3, "seconds", &Samples::seconds);
    visit(4, "values", &Samples::values);
    visit(5, "minima", &Samples::minima);
    visit(6, "maxima", &Samples::maxima);
  }
};

/// Everything that one rank has measured up to one moment.
struct Snapshot {
  Status status;
  Interval recent;
  std::vector<Interval> timeline;
  std::vector<NamedValue<Quantity>> values;
  std::vector<NamedValue<std::string>> texts;
  std::vector<Array> arrays;
  std::vector<Variable> variables;
  std::vector<Setting> settings;
  std::vector<Text> comm_variables;
  std::vector<Comm> comms;
  std::vector<Module> modules;
  std::vector<Site> sites;
  std::vector<Wait> waits;
  std::vector<Phase> phases;
  std::vector<Samples> samples;
  std::vector<Text> notes;

  // A reader sets these two. They are not tables.
  bool is_intact = true;    ///< false if a part was damaged and is missing
  std::string write_error;  ///< why the rank could not write a later snapshot

  /// Calls `visit(id, name, member)` for each table. One that is no vector has a single row.
  static void visit_tables(auto visit) {
    visit(1, "rank", &Snapshot::status);
    visit(2, "recent", &Snapshot::recent);
    visit(3, "timeline", &Snapshot::timeline);
    visit(4, "values", &Snapshot::values);
    visit(5, "texts", &Snapshot::texts);
    visit(6, "array", &Snapshot::arrays);
    visit(7, "variable", &Snapshot::variables);
    visit(8, "setting", &Snapshot::settings);
    visit(9, "comm_variable", &Snapshot::comm_variables);
    visit(10, "comm", &Snapshot::comms);
    visit(11, "module", &Snapshot::modules);
    visit(12, "site", &Snapshot::sites);
    visit(13, "wait", &Snapshot::waits);
    visit(14, "phase", &Snapshot::phases);
    visit(15, "samples", &Snapshot::samples);
    visit(16, "note", &Snapshot::notes);
  }
};

/// How much of a snapshot to read. Each value is the id of the last table that is included.
enum class Detail { status = 2, timeline = 3, all = INT32_MAX };

/// The range of a numeric column that declares none. A double is a count, size or time.
template <typename Number>
constexpr ValueRange get_range() {
  if constexpr (std::is_enum_v<Number>) {
    return {0, get_names(Number{}).size() - 1.0};
  } else if constexpr (std::is_same_v<Number, double>) {
    return {0, limits::amount};
  } else {
    return {static_cast<double>(std::numeric_limits<Number>::min()),
            static_cast<double>(std::numeric_limits<Number>::max())};
  }
}
template <typename Number>
constexpr ValueRange get_range(ValueRange declared) {
  return declared;
}

}  // namespace schema
}  // namespace mpit
