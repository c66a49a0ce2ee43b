// hint: an info assertion that a communicator violated, or could set.
#include "analysis/findings/rules.hpp"
#include "text/strings.hpp"

namespace mpit::findings {
namespace {

struct Assertion {
  int bit;
  std::string_view key;
  std::array<std::string_view, 2> violation_counters;  ///< communicator variables
  bool is_wildcard;                                    ///< comm.hint_violations covers it

  Quantity count_violations(const Record &record, const CommMetrics &use) const {
    return record.get_value(use, violation_counters[0]) +
           record.get_value(use, violation_counters[1]);
  }
};

constexpr std::array<Assertion, 3> assertions{{
    {2, "mpi_assert_no_any_source", {"any_source_receives", "any_source_probes"}, true},
    {1, "mpi_assert_no_any_tag", {"any_tag_receives", "any_tag_probes"}, true},
    {4, "mpi_assert_exact_length", {"inexact_receives", ""}, false},
}};

std::string format_keys(int bits) {
  std::vector<std::string> keys;
  for (const Assertion &assertion : assertions) {
    if (bits & assertion.bit) keys.emplace_back(assertion.key);
  }
  return text::join(keys, ", ");
}

/// One kind of hint on the communicators of one group.
struct Hint {
  Finding finding;
  int bits = 0;

  Finding to_finding(const Record &record, int group, const char *detail) && {
    finding.kind = "hint";
    finding.detail = detail;
    finding.comm_group = group;
    finding.site = record.comm_groups[group].site;
    return std::move(finding);
  }
};

}  // namespace

void find_broken_hints(const Record &record, Findings &results) {
  std::map<int, Hint> by_group;
  for (const Rank &rank : record.ranks) {
    for (const CommMetrics &use : rank.comms) {
      const Quantity violations = record.get_value(use, "hint_violations");
      if (violations <= 0) continue;
      Hint &hint = by_group[record.get_comm_group(use.comm)];
      hint.finding.count += violations;
      add_rank(hint.finding.ranks, rank.rank);
      for (const Assertion &assertion : assertions) {
        if (assertion.is_wildcard && assertion.count_violations(record, use) > 0)
          hint.bits |= use.assertions & assertion.bit;
      }
    }
  }
  for (auto &[group, hint] : by_group) {
    const std::string keys = hint.bits ? format_keys(hint.bits) : "an assertion";
    Finding &finding = results.emplace_back(std::move(hint).to_finding(record, group, "broken"));
    finding.message = text::format("{} broke {}{} with {}", text::format_ranks(finding.ranks), keys,
                                   format_communicator_suffix(record, finding),
                                   text::format_quantity(finding.count, "wildcard"));
    finding.advice = "Drop the assertion or the wildcard: the program is erroneous.";
  }
}

void find_possible_hints(const Record &record, Findings &results) {
  constexpr int min_messages = 10;
  if (!record.is_complete()) return;  // The part that is missing may have used a wildcard.
  std::map<int, Hint> by_group;
  std::map<int, int> excluded_bits;
  for (const Rank &rank : record.ranks) {
    for (const CommMetrics &use : rank.comms) {
      const int group = record.get_comm_group(use.comm);
      Hint &hint = by_group[group];
      hint.finding.count += record.get_value(use, "received_messages");
      hint.finding.bytes += record.get_value(use, "received_bytes");
      add_rank(hint.finding.ranks, rank.rank);
      for (const Assertion &assertion : assertions) {
        if (assertion.count_violations(record, use) > 0) excluded_bits[group] |= assertion.bit;
        hint.bits |= assertion.bit & ~use.assertions;
      }
    }
  }
  const auto first = std::ssize(results);
  for (auto &[group, hint] : by_group) {
    const int bits = hint.bits & ~excluded_bits[group];
    const CommGroup &comms = record.comm_groups[group];
    // Without a name or an origin, the user cannot locate the communicator.
    if (bits == 0 || hint.finding.count < min_messages || (comms.name.empty() && comms.site < 0))
      continue;
    Finding &finding = results.emplace_back(std::move(hint).to_finding(record, group, "possible"));
    finding.message =
        text::format("{} could assert {}", describe_communicator(record, group), format_keys(bits));
    finding.advice = "If it holds for all inputs, tell the library with MPI_Comm_set_info.";
  }
  std::ranges::stable_sort(results.begin() + first, results.end(), std::greater(), &Finding::count);
}

}  // namespace mpit::findings
