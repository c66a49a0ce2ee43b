#include "format/run_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "format/file.hpp"
#include "format/json_lines.hpp"
#include "support/json_writer.hpp"

namespace mpit {
namespace {

using RequestedSetting = schema::NamedValue<std::string>;

struct Exit {
  int status = 0, signal = 0;
  double seconds = 0;

  static void visit_columns(auto visit) {
    visit(1, "status", &Exit::status);
    visit(2, "signal", &Exit::signal);
    visit(3, "seconds", &Exit::seconds);
  }
};

template <typename Row>
void write_line(JsonWriter &json, std::string_view type, const Row &row) {
  json.line([&] {
    json.member("type", type);
    if constexpr (std::is_same_v<Row, Run>) {
      json.member("format", "mpit-record");
      json.member("version", limits::format_version);
    }
    Row::visit_columns(
        [&]<typename Value>(auto, std::string_view name, Value Row::*member, auto...) {
          if (row.*member == Value{}) return;
          if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
            json.key(name).array(row.*member);
          } else {
            json.member(name, row.*member);
          }
        });
  });
}

std::string format_run_file(const Run &run, std::span<const CodeLocation> locations) {
  constexpr int unix_time_digits = 15;
  std::string text;
  {
    JsonWriter json(text, unix_time_digits);
    write_line(json, "run", run);
    for (const auto &[name, value] : run.requested_settings) {
      write_line(json, "asked", RequestedSetting{name, value});
    }
    if (run.exit_status) write_line(json, "exit", Exit{*run.exit_status, run.signal, run.seconds});
    for (const CodeLocation &location : locations) write_line(json, "location", location);
    json.line([&] { json.member("type", "end"); });
  }
  return text;
}

void read_line(RunFileContents &contents, std::string_view type, const Json &line) {
  Run &run = contents.run;
  if (type == "run") {
    run = line.get_row<Run>();
  } else if (type == "asked") {
    const auto setting = line.get_row<RequestedSetting>();
    run.requested_settings.emplace_back(setting.name, setting.value);
  } else if (type == "exit") {
    const auto exit = line.get_row<Exit>();
    run.exit_status = exit.status;
    run.signal = exit.signal;
    run.seconds = exit.seconds;
  } else if (type == "location") {
    contents.locations.push_back(line.get_row<CodeLocation>());
  }
}

}  // namespace

RunFileContents read_run_file(const std::filesystem::path &directory) {
  RunFileContents contents;
  try {
    contents.error =
        JsonLinesReader().read(directory / run_file_name, "run", limits::format_version,
                               [&](std::string_view type, const Json &line) {
                                 read_line(contents, type, line);
                                 return true;
                               });
  } catch (const VersionError &error) {
    throw RecordError(directory.string() + ' ' + error.what() + ": use a newer mpit");
  } catch (const FormatError &error) {
    contents.error = error.what();
  } catch (const std::system_error &error) {
    contents.error = "cannot be read: " + error.code().message();
  }
  return contents;
}

void write_run_file(const std::filesystem::path &directory, const Run &run,
                    std::span<const CodeLocation> locations) {
  const std::string path = directory / run_file_name, temporary_path = path + ".new";
  try {
    File(temporary_path, O_WRONLY | O_CREAT | O_TRUNC).write_at(0, format_run_file(run, locations));
    std::filesystem::rename(temporary_path, path);
  } catch (const std::system_error &error) {
    unlink(temporary_path.c_str());
    throw std::system_error(error.code(), "cannot write " + path);
  }
}

}  // namespace mpit
