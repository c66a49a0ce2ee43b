#include "analysis/overview.hpp"

#include <algorithm>
#include <set>

#include "text/format.hpp"

namespace mpit {

std::string get_program_name(const std::string &path) {
  return path.empty() ? "A job" : path.substr(path.rfind('/') + 1);
}

Overview::Overview(const Record &record) {
  std::set<std::string_view> host_names;
  for (const Rank &rank : record.ranks) {
    host_names.insert(rank.host);
    seconds = std::max(seconds, rank.seconds);
    rank_seconds += rank.get_measured_seconds();
    mpi_seconds.add(rank.rank, record.get_mpi_seconds(rank));
    mpi_share.add(rank.rank, ratio(record.get_mpi_seconds(rank), rank.get_measured_seconds()));
  }
  hosts = host_names.size();
  program = get_program_name(record.ranks.empty() ? "" : record.ranks.front().program);
  if (!record.ranks.empty()) {
    library_name = record.get_text(record.ranks.front(), "mpit.library.name");
    library_version = record.get_text(record.ranks.front(), "mpit.library.version");
  }
  title = text::format("{} on {}", program, text::format_quantity(record.size, "rank"));
  if (hosts > 1) title += " and " + text::format_quantity(hosts, "host");
}

}  // namespace mpit
