#include "launch/library_quirks.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "text/strings.hpp"

namespace mpit::launch {
namespace {

constexpr std::string_view mpich_prefix = "MPIR_CVAR_", open_mpi_collective_prefix = "coll_tuned_";

/// `text` without `prefix` and `suffix`, if it has both.
std::optional<std::string_view> strip_affixes(std::string_view text, std::string_view prefix,
                                              std::string_view suffix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  text.remove_prefix(prefix.size());
  if (!text.ends_with(suffix)) return std::nullopt;
  return text.substr(0, text.size() - suffix.size());
}

}  // namespace

std::string get_environment_name(const std::string &variable) {
  if (variable.starts_with(mpich_prefix)) return variable;
  if (!variable.contains('.')) return "OMPI_MCA_" + variable;
  std::string name = text::to_upper(variable);
  std::ranges::replace(name, '.', '_');
  return name;
}

// MPICH describes each tree type as "NAME - ...", and treats an unknown name as the first type.
std::vector<std::string> get_string_choices(const std::string &variable,
                                            const std::string &description) {
  if (!strip_affixes(variable, mpich_prefix, "_TREE_TYPE")) return {};
  std::istringstream words(description);
  std::vector<std::string> choices;
  for (std::string previous, word; words >> word; previous = word) {
    if (word == "-") choices.push_back(previous);
  }
  return choices;
}

std::optional<std::string> get_selected_collective(const std::string &variable) {
  auto name = strip_affixes(variable, mpich_prefix, "_INTRA_ALGORITHM");
  if (!name) name = strip_affixes(variable, open_mpi_collective_prefix, "_algorithm");
  if (!name || name->empty()) return std::nullopt;
  return "MPI_" + text::to_upper(name->substr(0, 1)) + text::to_lower(name->substr(1));
}

// Open MPI applies a forced algorithm without checking the operator. MPICH falls back to another.
bool requires_commutative_operator(const Setting &setting) {
  const auto name = strip_affixes(setting.name, open_mpi_collective_prefix, "_algorithm");
  if (!name || !name->contains("reduce")) return false;
  constexpr std::array<std::string_view, 7> order_preserving{
      "ignore",         "linear",         "basic_linear", "in-order_binary", "recursive_doubling",
      "nonoverlapping", "non-overlapping"};
  return !std::ranges::contains(order_preserving, setting.value);
}

Settings get_prerequisites(const std::string &variable) {
  if (!strip_affixes(variable, open_mpi_collective_prefix, "_algorithm")) return {};
  return {{"coll_tuned_use_dynamic_rules", "true", variable}};
}

}  // namespace mpit::launch
