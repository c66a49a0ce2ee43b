#include "cli/catalog_output.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/subcommands.hpp"
#include "support/json_writer.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/terminal.hpp"

namespace mpit::cli {
namespace {

using namespace launch;

/// "counter", "aggregate[64] per communicator", "event".
std::string describe_kind(const CatalogEntry &entry) {
  std::string description = entry.kind == "performance" ? entry.variable_class : entry.kind;
  if (entry.kind == "performance" && entry.count != 1 && entry.datatype != "string") {
    description += entry.count > 0 ? text::format("[{}]", entry.count) : "[]";
  }
  return entry.object_type.empty() ? description : description + " per " + entry.object_type;
}

std::string describe_details(const CatalogEntry &entry) {
  std::string details = entry.datatype.empty() ? "" : "type: " + entry.datatype + "; ";
  if (!entry.scope.empty()) details += "scope: " + entry.scope + "; ";
  return details + "verbosity: " + verbosity_names.at(entry.verbosity);
}

bool contains_selected(const Catalog &catalog, const Selection &selection,
                       const Category &category) {
  return std::ranges::any_of(category.entries,
                             [&](std::size_t entry) { return selection[entry]; }) ||
         std::ranges::any_of(category.categories, [&](std::size_t child) {
           return contains_selected(catalog, selection, catalog.categories[child]);
         });
}

class TreePrinter {
 public:
  TreePrinter(const Catalog &catalog, const Selection &selection, bool long_format)
      : catalog_(catalog), selection_(selection), long_format_(long_format) {}

  /// Prints the members of `category`.
  void print(const Category &category, std::size_t indent) const {
    for (const std::size_t entry : category.entries) {
      if (selection_[entry]) print(catalog_.entries[entry], indent);
    }
    for (const std::size_t index : category.categories) {
      const Category &child = catalog_.categories[index];
      if (!contains_selected(catalog_, selection_, child)) continue;
      print_line(indent, style_.bold(text::sanitize(child.name)), child.name.size(),
                 child.description);
      print(child, indent + 2);
    }
  }

 private:
  void print(const CatalogEntry &entry, std::size_t indent) const {
    const std::string name = text::sanitize(entry.name);
    const std::string state =
        entry.value ? "= " + (entry.value->empty() ? "\"\"" : text::sanitize(*entry.value))
                    : '(' + describe_kind(entry) + ')';
    print_line(indent, name + ' ' + (entry.value ? style_.good(state) : state),
               name.size() + 1 + state.size(), long_format_ ? "" : entry.description);
    if (long_format_) print_wrapped(indent + 4, entry.description);
    if (!entry.choices.empty() && (long_format_ || entry.kind == "control")) {
      print_wrapped(indent + 4, "choices: " + text::join(entry.choices, ", "));
    }
    if (long_format_) print_wrapped(indent + 4, describe_details(entry));
  }

  /// `head`, and as much of `note` as fits in the line.
  void print_line(std::size_t indent, const std::string &head, std::size_t head_width,
                  const std::string &note) const {
    constexpr std::size_t note_column = 48;
    const std::size_t start = std::max(indent + head_width + 2, note_column);
    const std::vector<std::string> lines = text::wrap(note, get_remaining_width(start) - 4);
    text::print("{:{}}{}", "", indent, head);
    if (!note.empty() && !lines.empty()) {
      text::print("{:{}}{}", "", start - indent - head_width,
                  style_.dim(lines[0] + (lines.size() > 1 ? " ..." : "")));
    }
    text::print("\n");
  }

  void print_wrapped(std::size_t indent, const std::string &paragraph) const {
    for (const std::string &line : text::wrap(paragraph, get_remaining_width(indent))) {
      text::print("{:{}}{}\n", "", indent, line);
    }
  }

  std::size_t get_remaining_width(std::size_t column) const {
    constexpr std::size_t min_width = 20;
    return std::max(style_.columns, column + min_width) - column;
  }

  const Catalog &catalog_;
  const Selection &selection_;
  bool long_format_;
  Style style_ = Style::detect(STDOUT_FILENO);
};

/// A category of the entries and categories that have no parent.
Category make_root_category(const Catalog &catalog) {
  std::vector<bool> entry_has_parent(catalog.entries.size()),
      category_has_parent(catalog.categories.size());
  for (const Category &category : catalog.categories) {
    for (const std::size_t entry : category.entries) entry_has_parent[entry] = true;
    for (const std::size_t child : category.categories) category_has_parent[child] = true;
  }
  Category root;
  for (std::size_t i = 0; i < entry_has_parent.size(); i++) {
    if (!entry_has_parent[i]) root.entries.push_back(i);
  }
  for (std::size_t i = 0; i < category_has_parent.size(); i++) {
    if (!category_has_parent[i]) root.categories.push_back(i);
  }
  return root;
}

void write_entry(JsonWriter &json, const CatalogEntry &entry) {
  json.member("name", entry.name);
  json.member("kind", entry.kind);
  json.member("description", entry.description);
  json.member("verbosity", verbosity_names.at(entry.verbosity));
  if (entry.kind == "event") return;
  json.member("datatype", entry.datatype);
  json.member("count", entry.count);
  json.member("bind", entry.object_type.empty() ? "process" : entry.object_type);
  json.key("choices").array(entry.choices);
  if (entry.kind == "performance") return json.member("class", entry.variable_class);
  json.member("scope", entry.scope);
  entry.value ? json.member("value", *entry.value) : json.key("value").null();
}

}  // namespace

void print_catalog_tree(const Catalog &catalog, const Selection &selection, bool long_format) {
  TreePrinter(catalog, selection, long_format).print(make_root_category(catalog), 0);
}

void print_catalog_json(const Catalog &catalog, const Selection &selection) {
  const auto is_shown = [&](const Category &category) {
    return contains_selected(catalog, selection, category);
  };
  {
    JsonWriter json(std::cout);
    json.object([&] {
      json.member("library_path", catalog.library.path.string());
      json.key("variables").list([&] {
        for (std::size_t i = 0; i < selection.size(); i++) {
          if (selection[i]) json.object([&] { write_entry(json, catalog.entries[i]); });
        }
      });
      json.key("categories").array(catalog.categories, [&](const Category &category) {
        if (!is_shown(category)) return;
        json.object([&] {
          json.member("name", category.name);
          json.member("description", category.description);
          json.key("variables").array(category.entries, [&](std::size_t entry) {
            if (selection[entry]) json.value(catalog.entries[entry].name);
          });
          json.key("categories").array(category.categories, [&](std::size_t child) {
            if (is_shown(catalog.categories[child])) json.value(catalog.categories[child].name);
          });
        });
      });
    });
  }
  std::cout << '\n';
}

}  // namespace mpit::cli
