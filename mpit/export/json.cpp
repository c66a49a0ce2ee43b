#include <ostream>

#include "analysis/notes.hpp"
#include "analysis/overview.hpp"
#include "export/exports.hpp"
#include "export/views.hpp"

namespace mpit {
namespace {

/// Longer arrays, which are those by peer, list only their nonzero elements.
constexpr int max_dense_length = 256;

void write_array(JsonWriter &json, const SparseArray &array, int length) {
  if (length <= max_dense_length) {
    json.list([&] {
      int next = 0;
      for (const auto &[index, value] : array) {
        json.zeros(index - next);
        json.value(value);
        next = index + 1;
      }
      json.zeros(length - next);
    });
  } else {
    json.object([&] {
      for (const auto &[index, value] : array) json.member(std::to_string(index), value);
    });
  }
}

/// A list by world rank, with null for a rank that left no file.
void write_per_rank(JsonWriter &json, const Record &record, const auto &write) {
  json.key("per_rank").list([&] {
    int next = 0;
    for (const Rank &rank : record.ranks) {
      for (; next < rank.rank; next++) json.null();
      write(rank);
      next++;
    }
    for (; next < record.size; next++) json.null();
  });
}

void write_variable(JsonWriter &json, const Record &record, int id, bool zero_everywhere) {
  const std::string &name = record.variables[id];
  const VariableInfo &info = record.variable_info[id];
  if (info.length > 0) {
    std::vector<SparseArray::Element> elements;
    for (const Rank &rank : record.ranks) {
      const SparseArray &array = record.get_array(rank, name);
      elements.insert(elements.end(), array.begin(), array.end());
    }
    json.member("count", info.length);
    write_array(json.key("sum"), SparseArray(std::move(elements)), info.length);
    write_per_rank(json, record, [&](const Rank &rank) {
      write_array(json, record.get_array(rank, name), info.length);
    });
  } else if (info.is_text) {
    json.key("sum").null();
    write_per_rank(json, record,
                   [&](const Rank &rank) { json.value(record.get_text(rank, name)); });
  } else if (zero_everywhere && std::ssize(record.ranks) == record.size) {  // As most are.
    json.member("sum", 0);
    json.key("per_rank").list([&] { json.zeros(record.size); });
  } else {
    json.member("sum", record.get_sum(name));
    write_per_rank(json, record, [&](const Rank &rank) { json.value(rank.values[id]); });
  }
  if (!info.variable_class.empty()) json.member("class", info.variable_class);
  if (!info.description.empty()) json.member("description", info.description);
}

void write_variables(JsonWriter &json, const Record &record) {
  std::vector<bool> is_nonzero(record.variables.size());
  for (const Rank &rank : record.ranks) {
    for (const auto &element : rank.values) is_nonzero[element.index] = true;
  }
  json.object([&] {
    for (int id = 0; id < record.variables.size(); id++) {
      json.key(record.variables[id]).object([&] {
        write_variable(json, record, id, !is_nonzero[id]);
      });
    }
  });
}

void write_site(JsonWriter &json, const Site &site) {
  json.object([&] {
    json.member("text", site.to_string());
    json.member("call", site.function);
    json.member("function", site.location.function);
    json.member("file", site.location.file);
    json.member("line", site.location.line);
    json.member("module", site.location.module);
    json.member("offset", site.location.offset);
  });
}

void write_finding(JsonWriter &json, const Record &record, const Finding &finding) {
  json.member("kind", finding.kind);
  json.member("detail", finding.detail);
  json.member("seconds", finding.seconds);
  json.member("bytes", finding.bytes);
  json.member("count", finding.count);
  json.key("ranks").array(finding.ranks);
  json.key("peers").array(finding.peers);
  json.key("communicator");
  finding.comm_group < 0 ? json.null() : json.value(record.comm_groups[finding.comm_group].label);
  json.key("site");
  finding.site < 0 ? json.null() : write_site(json, record.sites[finding.site]);
  json.member("message", finding.message);
  json.member("advice", finding.advice);
}

}  // namespace

void write_findings(JsonWriter &json, const Record &record, const std::vector<Finding> &findings) {
  json.array(findings, [&](const Finding &finding) {
    json.object([&] { write_finding(json, record, finding); });
  });
}

void write_json_report(std::ostream &out, const Record &record) {
  const Overview job(record);
  JsonWriter json(out);
  json.object([&] {
    json.member("ranks", record.size);
    json.member("complete", record.is_complete());
    json.key("missing_ranks").array(record.get_missing_ranks());
    json.key("notes").array(get_notes(record));
    json.key("command").array(record.run.command);
    json.key("library");
    if (job.library_name.empty()) {
      json.null();
    } else {
      json.object([&] {
        json.member("name", job.library_name);
        json.member("version", job.library_version);
      });
    }
    json.key("exit_status");
    record.run.exit_status ? json.value(*record.run.exit_status) : json.null();
    json.member("job", record.jobs.empty() ? 0 : record.job + 1);
    json.member("jobs", record.jobs.size());
    json.member("seconds", job.seconds);
    json.member("mpi_seconds", job.mpi_seconds.sum);
    json.member("mpi_share", job.get_mpi_share());
    write_findings(json.key("findings"), record, compute_findings(record));
    for (const View &view : get_views()) {
      if (!view.json_member.empty())
        write_json(json.key(view.json_member), view.make_table(record));
    }
    write_variables(json.key("variables"), record);
  });
}

}  // namespace mpit
