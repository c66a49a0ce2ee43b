#include "format/json_lines.hpp"

#include <fcntl.h>

#include "format/file.hpp"
#include "support/json_writer.hpp"

namespace mpit {
namespace {

void check_header(const Json &line, std::string_view type, int max_version) {
  if (line["type"].get_string() != type || line["format"].get_string() != "mpit-record") {
    throw FormatError("not the header of a record's file");
  }
  const int version = line["version"].get_integer({1, INT32_MAX});
  if (version > max_version) throw VersionError(version);
}

}  // namespace

VersionError::VersionError(int version)
    : std::runtime_error("has format version " + std::to_string(version) +
                         ", which this mpit cannot read") {}

void Json::throw_type_error(const char *expected_type) const {
  throw FormatError("member \"" + std::string(name_) + "\" has the wrong type: expected " +
                    expected_type);
}

void Json::check_range(Quantity number, ValueRange range) const {
  if (number >= range.minimum && number <= range.maximum) return;
  throw FormatError("member \"" + std::string(name_) + "\": expected " +
                    format_number(range.minimum) + " to " + format_number(range.maximum) +
                    ", got " + format_number(number));
}

std::string_view Json::get_string() const {
  return get<std::string_view>("a string").substr(0, limits::name_bytes);
}

Quantity Json::get_number() const {
  if (!is_present_ || element_.is_null()) return 0;
  if (element_.is_int64()) return get<std::int64_t>("a number");
  if (element_.is_uint64()) return get<std::uint64_t>("a number");
  return get<double>("a number");
}

Quantity Json::get_number(ValueRange range) const {
  const Quantity number = get_number();
  check_range(number, range);
  return number;
}

int Json::get_integer(ValueRange range) const {
  const auto integer = get<std::int64_t>("an integer");
  check_range(integer, range);
  return static_cast<int>(integer);
}

std::size_t Json::find_name(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, get_string());
  if (found == names.end()) {
    throw FormatError("member \"" + std::string(name_) + "\" has an unknown value");
  }
  return found - names.begin();
}

std::string JsonLinesReader::read(const std::string &file, std::string_view header_type,
                                  int max_version, const Visitor &visit) {
  constexpr int max_invalid_lines = 100;
  File(file, O_RDONLY).read_all(buffer_, limits::json_file_bytes);
  if (buffer_.empty()) return "is empty";
  buffer_.append(simdjson::SIMDJSON_PADDING, '\0');
  std::string_view text(buffer_.data(), buffer_.size() - simdjson::SIMDJSON_PADDING);
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);

  std::string error;
  bool has_header = false;
  for (int number = 1, invalid_lines = 0; !text.empty() && invalid_lines < max_invalid_lines;
       number++) {
    const std::string_view content = text.substr(0, text.find('\n'));
    const bool is_truncated = content.size() == text.size();
    text.remove_prefix(content.size() + !is_truncated);
    if (content.find_first_not_of(" \t\r") == content.npos) continue;
    try {
      const Json line = parse_line(content);
      if (!has_header) check_header(line, header_type, max_version);
      const std::string_view type = line["type"].get_string();
      if (has_header && type == header_type) throw FormatError("a second header");
      if (type == "end" || !visit(type, line)) return error;
      has_header = true;
    } catch (const FormatError &invalid) {
      if (error.empty()) {
        error = (is_truncated ? "is cut short in line " : "is damaged in line ") +
                std::to_string(number) + " (" + invalid.what() + ')';
      }
      if (!has_header) break;
      invalid_lines++;
    }
  }
  return error.empty() ? "is cut short" : error;
}

Json JsonLinesReader::parse_line(std::string_view line) {
  if (line.size() > limits::line_bytes) {
    throw FormatError("longer than the limit of " + std::to_string(limits::line_bytes >> 20) +
                      ".0 MiB");
  }
  simdjson::error_code error = simdjson::SUCCESS;
  if (parser_.capacity() < line.size()) error = parser_.allocate(line.size(), limits::nesting);
  simdjson::dom::element root;
  if (!error) error = parser_.parse(line.data(), line.size(), false).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::DEPTH_ERROR) {
    throw FormatError("nested deeper than the limit of " + std::to_string(limits::nesting));
  }
  if (error || !root.is_object()) throw FormatError("not a JSON object");
  return Json(root);
}

}  // namespace mpit
