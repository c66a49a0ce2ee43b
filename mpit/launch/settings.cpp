#include "launch/settings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "launch/library_quirks.hpp"
#include "support/control_value.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

using support::parse_logical;

constexpr std::size_t max_quoted_bytes = 128;

[[noreturn]] void reject(const Setting &setting, const std::string &reason) {
  throw std::runtime_error(setting.origin + ": " + reason);
}

/// Reads one byte more than a config file may have, so that the parser detects the excess.
std::string read_config_file(const std::string &path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.c_str(), "rb"),
                                                              std::fclose);
  std::string content(max_config_bytes + 1, '\0');
  if (file) content.resize(std::fread(content.data(), 1, content.size(), file.get()));
  if (!file || std::ferror(file.get())) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  }
  return content;
}

std::string normalize_choice(const Setting &setting, const CatalogEntry &variable) {
  const std::string input = text::to_lower(setting.value);
  for (const std::string &choice : variable.choices) {
    const std::string word = text::to_lower(choice);
    if (word == input || (parse_logical(word) && parse_logical(word) == parse_logical(input)))
      return choice;
  }
  reject(setting, text::format("{} cannot be {:?}.{}\nIts choices are: {}", variable.name,
                               setting.value.substr(0, max_quoted_bytes),
                               text::suggest_names(input, variable.choices),
                               text::join(variable.choices, ", ")));
}

/// `input` as the probe prints it, if it is a finite number of this type.
template <typename Number>
std::optional<std::string> normalize_number(std::string_view input) {
  if (input.starts_with('+')) input.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(input.begin(), input.end(), number);
  if (error != std::errc() || end != input.end() || !std::isfinite(number)) return std::nullopt;
  return text::format("{}", number);
}

std::optional<std::string> normalize_element(std::string_view input, const std::string &datatype) {
  if (datatype == "double") return normalize_number<double>(input);
  if (datatype == "float") return normalize_number<float>(input);
  // MPICH declares its Boolean variables as int.
  if (const auto value = parse_logical(input)) return *value ? "1" : "0";
  if (datatype.starts_with("unsigned")) return normalize_number<unsigned long long>(input);
  return datatype == "int" ? normalize_number<int>(input) : normalize_number<long long>(input);
}

std::string normalize_value(const Setting &setting, const CatalogEntry &variable) {
  if (!variable.choices.empty()) return normalize_choice(setting, variable);
  if (variable.datatype == "string") {
    if (variable.count < 0 || std::ssize(setting.value) < variable.count) return setting.value;
    reject(setting, text::format("{} takes at most {} bytes", variable.name, variable.count - 1));
  }
  std::vector<std::string> elements = text::split(setting.value, ':');
  for (std::string &element : elements) {
    element = normalize_element(text::trim_whitespace(element), variable.datatype).value_or("");
  }
  if (std::ssize(elements) == variable.count && !std::ranges::contains(elements, "")) {
    return text::join(elements, ":");
  }
  const std::string expected = variable.count == 1
                                   ? "a number"
                                   : text::format("{} numbers separated by ':'", variable.count);
  reject(setting,
         text::format("{}: expected {} of type {} in decimal digits, got {:?}", variable.name,
                      expected, variable.datatype, setting.value.substr(0, max_quoted_bytes)));
}

const CatalogEntry *find_variable(const std::string &name, const Catalog &catalog) {
  if (const CatalogEntry *exact = catalog.find_control(name)) return exact;
  const std::string input = text::to_lower(name);
  const auto found = std::ranges::find_if(catalog.entries, [&](const CatalogEntry &entry) {
    return entry.kind == "control" && (text::to_lower(entry.name) == input ||
                                       text::to_lower(get_environment_name(entry.name)) == input);
  });
  return found == catalog.entries.end() ? nullptr : &*found;
}

void verify_read_back(const Setting &setting, const Catalog &catalog) {
  const CatalogEntry *variable = catalog.find_control(setting.name);
  if (!variable || !variable->value || *variable->value == setting.value) return;
  reject(setting,
         text::format("{} cannot be {:?}: it {} {:?}{}", setting.name, setting.value,
                      variable->scope == "readonly" ? "is read-only, and stays" : "reads back as",
                      *variable->value, catalog.diagnostics));
}

/// Only MPI_Init validates a free-form string. If it also fails without the settings, as it may
/// without a launcher, they are accepted.
void verify_mpi_init(const ValidatedSettings &validated) {
  std::vector<std::string> free_form_settings;
  for (const Setting &setting : validated.settings) {
    const CatalogEntry *variable = validated.catalog.find_control(setting.name);
    if (variable && variable->value && variable->datatype == "string" &&
        variable->choices.empty()) {
      free_form_settings.push_back(format_config_line(setting));
    }
  }
  if (free_form_settings.empty()) return;
  const auto probe = [&](const Settings &settings) {
    return probe_catalog(validated.catalog.library, make_environment(settings, validated.catalog),
                         ProbeStage::after_init);
  };
  if (const auto result = probe(validated.settings); !result && probe({})) {
    throw std::runtime_error("MPI_Init fails with " + text::join(free_form_settings, ", ") +
                             result.error());
  }
}

}  // namespace

Settings read_settings(const std::vector<std::string> &config_files,
                       const std::vector<std::string> &assignments) {
  Settings settings;
  for (const std::string &path : config_files) {
    const auto parsed = parse_config(read_config_file(path), path);
    if (!parsed) throw std::runtime_error(parsed.error());
    settings.append_range(*parsed);
  }
  for (const std::string &assignment : assignments) {
    const auto parsed = parse_setting(assignment, "--set");
    if (!parsed) throw std::runtime_error(parsed.error());
    settings.push_back(*parsed);
  }
  return settings;
}

const CatalogEntry &resolve_variable(const Setting &setting, const Catalog &catalog) {
  if (const CatalogEntry *variable = find_variable(setting.name, catalog)) return *variable;
  const std::string input = text::to_lower(setting.name);
  std::vector<std::string> names;
  for (const CatalogEntry &entry : catalog.entries) {
    if (entry.kind == "control") {
      names.push_back(entry.name);
    } else if (text::to_lower(entry.name) == input) {
      reject(setting, entry.name + " cannot be set: it is not a control variable");
    }
  }
  reject(setting,
         text::format(
             "no control variable is named {:?}.{}\nThe MPI library is {}; --mpi selects another.\n"
             "`mpit list --kind control --mpi {}` shows all its variables.",
             setting.name.substr(0, max_quoted_bytes), text::suggest_names(input, names),
             catalog.library.to_string(), text::quote_for_shell(catalog.library.path.string())));
}

Catalog select_catalog_for(const Settings &settings, const std::vector<MpiLibrary> &libraries) {
  // For a misspelt name, the prefix (MPIR_, coll_...) selects the library that has suggestions.
  constexpr std::size_t prefix_length = 5;
  return select_catalog(libraries, ProbeStage::before_init, [&](const Catalog &catalog) {
    return std::ranges::all_of(settings, [&](const Setting &setting) {
      const std::string prefix = text::to_lower(setting.name.substr(0, prefix_length));
      return find_variable(setting.name, catalog) ||
             std::ranges::any_of(catalog.entries, [&](const CatalogEntry &entry) {
               return text::to_lower(entry.name).starts_with(prefix);
             });
    });
  });
}

Settings merge_settings(Settings settings, const Settings &overrides) {
  for (const Setting &added : overrides) {
    std::erase_if(settings, [&](const Setting &setting) { return setting.name == added.name; });
    settings.push_back(added);
  }
  return settings;
}

Environment make_environment(const Settings &settings, const Catalog &catalog) {
  Environment environment = get_current_environment();
  for (const Setting &setting : settings) {
    const CatalogEntry *variable = catalog.find_control(setting.name);
    if (variable && variable->object_type.empty()) {
      environment[get_environment_name(setting.name)] = setting.value;
    }
  }
  return environment;
}

ValidatedSettings validate_settings(const Settings &requested, const Catalog &initial_catalog) {
  ValidatedSettings validated{{}, initial_catalog};
  auto &[settings, catalog] = validated;
  if (requested.empty()) return validated;
  for (const Setting &setting : requested) {
    const CatalogEntry &variable = resolve_variable(setting, catalog);
    settings = merge_settings(
        std::move(settings), {{variable.name, normalize_value(setting, variable), setting.origin}});
  }
  for (const Setting &setting : Settings(settings)) {
    settings = merge_settings(get_prerequisites(setting.name), settings);
  }
  catalog = load_catalog(catalog.library, make_environment(settings, catalog));
  for (const Setting &setting : settings) verify_read_back(setting, catalog);
  verify_mpi_init(validated);
  return validated;
}

}  // namespace mpit::launch
