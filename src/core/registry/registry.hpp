// All published entries, and their categories. The registry is constant-initialised, only grows,
// and is read without locks.
#pragma once

#include <array>
#include <span>

#include "core/registry/catalog.hpp"
#include "core/registry/providers.hpp"

namespace mpit::core {

/// The number of MPIT_KIND_* that a category can hold. Enumerations are one more kind.
inline constexpr int member_kinds = MPIT_KIND_EVENT + 1;
inline constexpr int enumeration_kind = member_kinds;

[[gnu::visibility("hidden")]] extern std::array<Catalog, enumeration_kind + 1> catalogs;

struct Category : Entry {
  ~Category() override;

  /// A category that a dotted name created may get its description later.
  std::string_view current_description() const {
    return described.load(acquire) ? std::string_view(description) : "";
  }

  std::atomic<bool> described{false};
  std::array<GrowingArray<int>, member_kinds> members;
};

/// Returns null for an invalid index.
inline Category *find_category(int index) {
  return static_cast<Category *>(catalogs[MPIT_KIND_CATEGORY].at(index));
}

/// Increases whenever a category is added or changed.
int get_category_version();

/// Sets the provider, full name and description of an entry. Throws a DeclarationError if one is
/// invalid.
void set_identity(Entry &entry, Provider &provider, const char *name, const char *description);

/// Publishes entries whose names imply one category: all of them, or none if it throws. Returns the
/// first of their indices.
int publish(int kind, std::span<std::unique_ptr<Entry>> entries);
int publish(int kind, std::unique_ptr<Entry> entry);

/// Creates a category, or describes one that a dotted name created.
int publish_category(Provider &provider, const char *name, const char *description);

/// Adds an entry to one more category. Throws a DeclarationError for an invalid index or a cycle.
void add_to_category(int category, int kind, int index);

}  // namespace mpit::core
