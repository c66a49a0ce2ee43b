// A libFuzzer target for the readers of both format versions and all outputs.
#include "fuzz_record.hpp"

#include <simdjson.h>

#include <ranges>
#include <sstream>

#include "export/exports.hpp"
#include "export/summary.hpp"
#include "export/views.hpp"
#include "format/frame.hpp"
#include "temporary_record.hpp"

namespace {

void require_json(void (&write)(std::ostream &, const mpit::Record &), const mpit::Record &record) {
  std::ostringstream out;
  write(out, record);
  simdjson::dom::parser parser;
  if (parser.parse(out.str()).error()) throw std::logic_error("bad JSON: " + out.str());
}

std::string encode_frames(std::string_view snapshots) {
  using namespace mpit::codec;
  std::string frames;
  for (std::uint64_t id = 0;
       const auto payload : std::views::split(snapshots, std::string_view("\f\f\f\f"))) {
    frames += encode_frame({FrameKind::snapshot, id++, 1, std::string_view(payload)});
  }
  return frames;
}

enum Output { summary, page, trace, json, first_view };

}  // namespace

mpit::Record read_fuzzer_input(std::string input) {
  static std::optional<TemporaryRecord> temporary;
  temporary.emplace();
  // Without a slash, no module is a file of this machine. Checksums protect a host file.
  if (!input.starts_with('\x89')) std::ranges::replace(input, '/', '_');
  if (input.starts_with('\x01')) input = encode_frames(input);
  if (input.starts_with('\x89')) {
    temporary->write_file("job-1/host-n0.mpit", input);
  } else {
    std::istringstream parts(input);
    for (const char *name : {"run.jsonl", "job-1/rank-0.jsonl", "job-1/rank-1.jsonl"}) {
      std::string part;
      std::getline(parts, part, '\f');
      temporary->write_file(name, part);
    }
  }
  return mpit::read_record(temporary->get_directory());
}

std::size_t get_output_count() { return first_view + mpit::get_views().size(); }

void check_output(const mpit::Record &record, std::size_t output_index) {
  std::ostringstream text;
  if (output_index == summary) {
    mpit::print_summary(text, record, {.terminal = true, .columns = 60});
  } else if (output_index == page) {
    std::ostream null_stream(nullptr);
    mpit::write_html(null_stream, record);
  } else if (output_index == trace) {
    require_json(mpit::write_perfetto, record);
  } else if (output_index == json) {
    // It has an entry for each rank, present or not.
    if (record.size < 100) require_json(mpit::write_json_report, record);
  } else {
    const mpit::Table table = mpit::get_views()[output_index - first_view].make_table(record);
    mpit::print_table(text, table, {});
    mpit::write_csv(text, table);
  }
  if (text.str().find('\033') != std::string::npos)
    throw std::logic_error("the output has an escape character");
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) try {
  check_output(read_fuzzer_input({data, data + size}), size % get_output_count());
  return 0;
} catch (const mpit::RecordError &) {
  return -1;  // A newer version is rejected; do not add it to the corpus.
}
