#include <random>
#include <regex>
#include <set>
#include <sstream>

#include "analysis/findings/findings.hpp"
#include "analysis/record.hpp"
#include "fuzz_record.hpp"
#include "support/catch.hpp"
#include "temporary_record.hpp"

namespace {

std::string read_source_file(const std::string &name) {
  std::ostringstream contents;
  contents << std::ifstream(std::filesystem::path(SOURCE_DIRECTORY) / name).rdbuf();
  REQUIRE(!contents.str().empty());
  return contents.str();
}

std::string read_fixture(const std::string &name) {
  return read_source_file("fixtures/version-1/" + name);
}

std::size_t count_lines(std::string_view text, const std::string &type) {
  std::size_t count = 0;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);)
    count += line.starts_with(R"({"type":")" + type + '"');
  return count;
}

}  // namespace

TEST_CASE("a rank's file cut at any byte gives all its whole lines") {
  const TemporaryRecord temporary;
  temporary.write_file("run.jsonl", read_fixture("run.jsonl"));
  const std::string other = read_fixture("job-1/rank-0.jsonl");
  temporary.write_file("job-1/rank-0.jsonl",
                       other.substr(0, other.find('\n') + 1) + R"({"type":"end"})");
  const std::string file = read_fixture("job-1/rank-1.jsonl");
  for (std::size_t size = 0; size <= file.size(); size++) {
    INFO("cut after " << size << " bytes");
    temporary.write_file("job-1/rank-1.jsonl", file.substr(0, size));
    const mpit::Record record = mpit::read_record(temporary.get_directory());
    // A line that lacks only its line end is whole.
    const std::string whole = file.substr(0, file.rfind('\n', size) + 1);
    REQUIRE(record.size == 2);
    REQUIRE(record.is_complete() == (whole == file));
    REQUIRE(record.read_errors.size() == (whole == file ? 0 : 1));
    REQUIRE(record.ranks.size() == 1 + count_lines(whole, "rank"));
    REQUIRE(record.ranks[0].is_complete());
    if (const mpit::Rank *rank = record.find_rank(1)) {
      REQUIRE((record.get_value(*rank, "mpit.mpi.calls") > 0) ==
              (count_lines(whole, "values") > 0));
      REQUIRE(rank->arrays.size() == count_lines(whole, "array"));
      REQUIRE(rank->comms.size() == count_lines(whole, "comm"));
      REQUIRE(rank->sites.size() == count_lines(whole, "site"));
      REQUIRE(rank->waits.unpack().size() == count_lines(whole, "wait"));
    }
  }
}

TEST_CASE("run.jsonl cut at any byte leaves the ranks' figures") {
  const TemporaryRecord temporary;
  temporary.write_file("job-1/rank-1.jsonl", read_fixture("job-1/rank-1.jsonl"));
  const mpit::Quantity calls =
      mpit::read_record(temporary.get_directory()).get_sum("mpit.mpi.calls");
  REQUIRE(calls > 0);
  const std::string file = read_fixture("run.jsonl");
  for (std::size_t size = 0; size + 1 < file.size(); size++) {
    INFO("cut after " << size << " bytes");
    temporary.write_file("run.jsonl", file.substr(0, size));
    const mpit::Record record = mpit::read_record(temporary.get_directory());
    REQUIRE(record.get_sum("mpit.mpi.calls") == calls);
    REQUIRE(record.read_errors.size() == 1);
    REQUIRE(record.read_errors[0].file == "run.jsonl");
  }
}

TEST_CASE("a record with extreme values is still reported in every output") {
  const std::string record = read_fixture("run.jsonl") + '\f' + read_fixture("job-1/rank-0.jsonl") +
                             '\f' + read_fixture("job-1/rank-1.jsonl");
  const std::regex value(R"([:,\[]([-0-9.e]+|"[^"]*")(?=[,\]}]))");
  const std::vector<std::smatch> values(std::sregex_iterator(record.begin(), record.end(), value),
                                        {});
  const std::vector<std::string> extreme{"0",
                                         "-1",
                                         "1",
                                         "63",
                                         "64",
                                         "1e-320",
                                         "1e19",
                                         "1e308",
                                         "-1e308",
                                         "2147483647",
                                         "18446744073709551615",
                                         "null",
                                         "[]",
                                         "{}",
                                         R"("")",
                                         R"("\u001b[2J")"};
  std::mt19937 random(1);
  for (int round = 0; round < 150; round++) {
    std::string input = record;
    for (std::size_t at = values.size() - 1 - random() % 100; at < values.size();
         at -= 1 + random() % 100) {
      const auto start = static_cast<std::size_t>(values[at][1].first - record.begin());
      input.replace(start, values[at].length(1), extreme[random() % extreme.size()]);
    }
    INFO("round " << round);
    try {
      const mpit::Record damaged = read_fuzzer_input(input);
      for (std::size_t output_index = 0; output_index < get_output_count(); output_index++) {
        REQUIRE_NOTHROW(check_output(damaged, output_index));
      }
    } catch (const mpit::RecordError &error) {
      REQUIRE(std::string_view(error.what()).ends_with("use a newer mpit"));
    }
  }
}

TEST_CASE("the fuzzer's seed is whole, and leads to every kind of finding") {
  const mpit::Record record = read_fuzzer_input(read_source_file("fuzz_seeds/two_ranks"));
  REQUIRE(record.is_complete());
  std::set<std::string> kinds;
  for (const mpit::Finding &finding : mpit::compute_findings(record)) kinds.insert(finding.kind);
  REQUIRE(kinds == std::set<std::string>{"busy_polling", "hint", "imbalance", "late_receiver",
                                         "late_sender", "leak", "placement", "small_messages"});
}

TEST_CASE("a version 2 snapshot with any byte changed is rejected or reported in every output") {
  const std::string seed = read_source_file("fuzz_seeds/two_snapshots");
  REQUIRE(read_fuzzer_input(seed).is_complete());
  std::mt19937 random(1);
  std::size_t rejected_count = 0;
  for (std::size_t index = 1; index < seed.size(); index++) {
    INFO("byte " << index);
    std::string input = seed;
    input[index] = static_cast<char>(random());
    const mpit::Record record = read_fuzzer_input(input);
    rejected_count += !record.read_errors.empty();
    REQUIRE_NOTHROW(check_output(record, index % get_output_count()));
  }
  CHECK(rejected_count > 0);
  CHECK(rejected_count < seed.size() - 1);
}
