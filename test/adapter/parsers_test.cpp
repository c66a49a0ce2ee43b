// The parsers of what MPI libraries say about themselves.
#include "adapter/importer/choices.hpp"
#include "adapter/library/version.hpp"
#include "support/catch.hpp"

using mpit::adapter::importer::parse_choices;
using Names = std::vector<std::string>;

TEST_CASE("choices are found with and without their line breaks") {
  const auto joined = parse_choices(
      "Pick one algorithmauto - Chosen by X_JSON_FILE)sched_auto - For sched-based algorithms"
      "sched_ring   - A ring algorithmsmp - A Treenb - The last");
  CHECK(joined.names == Names{"auto", "sched_auto", "sched_ring", "smp", "nb"});
  CHECK(parse_choices(joined.description).names == joined.names);
  CHECK(parse_choices("Pick:\n  near - this\n  and more of it\n  far  - that").names ==
        Names{"near", "far"});
}

TEST_CASE("there are no choices unless all are certain") {
  for (const char *description :
       {"", " - ", "A size in bytes", "Pick\nonly - one", "Pick\n0 - off\n1 - on",
        "Pick\ntrue - on\nfalse - off", "Pick\na - x\na - y", "Pick\na - x\nb - y\nFor Bcast - z",
        "Pick one algorithmauto - An unknown endingring - A ring algorithmnb - The last"})
    CHECK(parse_choices(description).names.empty());
}

TEST_CASE("a version string gives the library's name and version") {
  const auto parse = [](std::string_view text) {
    const auto library = mpit::adapter::parse_library_version(text);
    return Names{library.name, library.version, std::to_string(library.major)};
  };
  CHECK(parse("MPICH Version:\t4.0.2\nMPICH Release date: 2022") == Names{"MPICH", "4.0.2", "4"});
  CHECK(parse("Open MPI v5.0.11, package: Open MPI a@1") == Names{"Open MPI", "5.0.11", "5"});
  CHECK(parse("MVAPICH2 Version      :\t2.3.7\n") == Names{"MVAPICH2", "2.3.7", "2"});
  CHECK(parse("MPI VERSION    : CRAY MPICH version 8.1.27 (ANL base 3.4a2)") ==
        Names{"CRAY MPICH", "8.1.27", "8"});
  CHECK(parse("Unnumbered") == Names{"Unnumbered", "", "0"});
  CHECK(parse("") == Names{"", "", "0"});
}
