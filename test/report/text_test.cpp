#include <sstream>

#include "export/table.hpp"
#include "support/catch.hpp"
#include "support/json_writer.hpp"

using namespace mpit;

TEST_CASE("numbers have three digits, also where rounding carries into the next unit") {
  CHECK(text::format_seconds(0) == "0 s");
  CHECK(text::format_seconds(250e-6) == "250 us");
  CHECK(text::format_seconds(0.99996) == "1.00 s");
  CHECK(text::format_seconds(-0.02) == "-20.0 ms");
  CHECK(text::format_seconds(1500) == "25.0 min");
  CHECK(text::format_seconds(7199) == "2h 00m");
  CHECK(text::format_bytes(8) == "8 B");
  CHECK(text::format_bytes(4 << 20) == "4.00 MiB");
  CHECK(text::format_count(35713) == "35,713");
  CHECK(text::format_count(12.34e9) == "12.3 G");
  CHECK(text::format_percent(0.042) == "4.2%");
  CHECK(text::format_percent(0.0996) == "10%");
}

TEST_CASE("counts keep all 64 bits") {
  CHECK(format_number(UINT64_MAX) == "18446744073709551615");
  CHECK(format_number(-1) == "-1");
  CHECK(format_number(0.1 + 0.2) == "0.3");
}

TEST_CASE("lists of ranks stay short") {
  CHECK(text::format_ranks(std::vector{3}) == "rank 3");
  CHECK(text::format_ranks(std::vector{0, 1, 2, 3, 8}) == "ranks 0-3,8");
  CHECK(text::format_ranks(std::vector{0, 2, 4, 6, 8, 10}) == "6 ranks (0,2,4,6,8,...)");
}

TEST_CASE("text is measured, elided and wrapped by characters") {
  CHECK(text::get_width("größe") == 5);
  CHECK(text::get_width("通信") == 4);
  CHECK(text::elide("ääääääääää", 9) == "ä...ä");
  CHECK(text::elide("abcdefghij", 9) == "abc...hij");
  CHECK(text::wrap("one two three", 7) == std::vector<std::string>{"one two", "three"});
  CHECK(text::wrap("size 8 KiB, 4", 7) == std::vector<std::string>{"size", "8 KiB,", "4"});
  CHECK(text::sanitize("a\033[2J\n\u009bé") == "a [2J  é");
}

TEST_CASE("a table hides its empty columns, and fits a terminal") {
  const Table table{
      {{"name", "name"}, {"bytes", "bytes", Unit::bytes}, {"calls", "calls", Unit::count}},
      {{std::string(40, 'x'), 0, 1200}, {"y", 0, 0}}};
  std::ostringstream out;
  print_table(out, table, {.terminal = true, .columns = 28});
  CHECK(out.str() ==
        "name                   calls\n"
        "xxxxxxxxx...xxxxxxxxx  1,200\n"
        "y                          -\n");
}

TEST_CASE("JSON is valid, and safe in a page, whatever the bytes of a name") {
  std::ostringstream out;
  JsonWriter(out).array(std::vector<std::string>{"</script>", "\"\\\n", "\xff"});
  CHECK(out.str() == R"(["\u003c/script>","\"\\\n","\ufffd"])");
}
