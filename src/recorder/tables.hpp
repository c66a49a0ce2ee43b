// The layer's two tables, whose columns are array variables.
#pragma once

#include <map>

#include "recorder/modules.hpp"
#include "recorder/snapshot_values.hpp"

namespace mpit::recording {

/// Fills the numeric columns of `Row` from the variables `prefix` + column name that exist.
template <typename Row>
class ColumnReader {
 public:
  ColumnReader(const Session &session, const std::string &prefix) {
    Row::visit_columns([&](int id, std::string_view name, auto...) {
      const Variable variable = Variable::get_performance(prefix + std::string(name));
      if (variable.index >= 0) handles_.emplace(id, session.open(variable));
    });
  }

  std::vector<Row> read_rows(int row_count) const {
    std::vector<Row> rows(row_count);
    Row::visit_columns([&]<typename Cell>(int id, auto, Cell Row::*member, auto...) {
      if constexpr (!std::is_same_v<Cell, std::string>) {
        if (rows.empty() || !handles_.contains(id)) return;
        const Value column = handles_.at(id).read();
        for (int index = 0; index < row_count; index++) {
          rows[index].*member = std::is_same_v<Cell, double>
                                    ? static_cast<Cell>(round_seconds(column.at(index)))
                                    : column.as<Cell>(index);
        }
      }
    });
    return rows;
  }

 private:
  std::map<int, Handle> handles_;  // by column id
};

/// The application's call sites.
class Sites {
 public:
  explicit Sites(const Session &session);

  /// Finds the modules of new sites, which must be done while they are loaded.
  void locate_new_sites();

  /// Adds the modules and sites.
  void add_to(schema::Snapshot &snapshot);

 private:
  Handle count_, address_, function_, object_type_;
  ColumnReader<schema::Site> columns_;
  std::vector<std::string> function_names_;
  Modules modules_;
  std::vector<ModuleOffset> offsets_;  // by row
};

/// The long waits.
class Waits {
 public:
  explicit Waits(const Session &session)
      : count_(session.open("mpit.wait.count")), columns_(session, "mpit.wait.") {}

  void add_to(schema::Snapshot &snapshot) const {
    snapshot.waits = columns_.read_rows(count_.read().as<int>());
  }

 private:
  Handle count_;
  ColumnReader<schema::Wait> columns_;
};

}  // namespace mpit::recording
