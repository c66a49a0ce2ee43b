#include "adapter/importer/quirks.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <string_view>

#include "adapter/importer/choices.hpp"
#include "adapter/library/library.hpp"
#include "support/modules.hpp"

namespace mpit::adapter::importer {
namespace {

// MPICH

constexpr std::string_view mpich_prefix = "MPIR_CVAR_";

using Environment = std::map<std::string, std::string, std::less<>>;

const Environment &get_saved_environment() {
  static const Environment &saved = *new Environment([] {
    Environment settings;
    for (char **entry = environ; entry && *entry; entry++) {
      const std::string_view text = *entry;
      const size_t equals = text.find('=');
      if ((text.starts_with("MPIR_") || text.starts_with("MPICH_")) && equals != text.npos)
        settings.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return settings;
  }());
  return saved;
}

// MPICH takes a setting under three prefixes, and a few strings under a second name.
std::optional<std::string> find_setting(std::string_view stem) {
  static constexpr std::pair<std::string_view, std::string_view> second_names[] = {
      {"CH3_INTERFACE_HOSTNAME", "INTERFACE_HOSTNAME"},
      {"CH4_UCX_UCC_VERBOSITY_LEVEL", "CH4_UCC_VERBOSITY_LEVEL"},
      {"NAMESERV_FILE_PUBDIR", "NAMEPUB_DIR"},
      {"NEMESIS_TCP_NETWORK_IFACE", "NETWORK_IFACE"},
  };
  for (const char *prefix : {"MPIR_CVAR_", "MPICH_", "MPIR_PARAM_"}) {
    const auto found = get_saved_environment().find(std::string(prefix).append(stem));
    if (found != get_saved_environment().end()) return found->second;
  }
  for (const auto &[first, second] : second_names)
    if (stem == first) return find_setting(second);
  return std::nullopt;
}

// What MPI_T reads and writes is a copy of the default, which the library never looks at.
void correct_mpich_string(ImportedVariable &imported) {
  imported.declaration.scope = MPIT_SCOPE_READONLY;
  imported.description += "\nOnly the environment can set it.";
  const auto text = find_setting(imported.name.substr(mpich_prefix.size()));
  if (!text) return;
  imported.variable->fixed_value.assign(text->c_str(), text->c_str() + text->size() + 1);
  imported.declaration.count =
      std::max(imported.declaration.count, static_cast<int>(text->size()) + 1);
}

void correct_mpich_int(ImportedVariable &imported) {
  Choices choices = parse_choices(imported.description);
  if (choices.names.empty() || !imported.items.names.empty()) return;
  imported.description = std::move(choices.description);
  imported.items.names = std::move(choices.names);
  imported.items.values.resize(imported.items.names.size());
  std::iota(imported.items.values.begin(), imported.items.values.end(), 0);
}

// Open MPI

// It declares 2048 bytes for every string, but a read copies the whole value.
void correct_open_mpi_string(ImportedVariable &imported) {
  constexpr size_t max_bytes = 16 << 20;  // Only the pages that the value fills are touched.
  const auto buffer = std::make_unique_for_overwrite<char[]>(max_bytes);
  Variable &variable = *imported.variable;
  if (variable.functions.cvar_read(variable.shared, buffer.get()) != MPI_SUCCESS) return;
  const auto size = static_cast<int>(strnlen(buffer.get(), max_bytes)) + 1;
  imported.declaration.count = variable.count = std::max(variable.count, size);
}

// The start of each of its components, in version 2.1 of their interface.
struct Component {
  int interface_version[3];
  char project[16];
  int project_version[3];
  char framework[32];
  int framework_version[3];
  char name[64];
};

bool is_named(const void *component, std::string_view name) {
  const auto *found = static_cast<const Component *>(component);
  return found && found->interface_version[0] == 2 && found->interface_version[1] == 1 &&
         name == found->name;
}

// It lists the variables of every component. Those below then read the state of theirs, also where
// another one is in use.

bool is_psm2_in_use(const void *) {
  const auto *selected =
      static_cast<void *const *>(library.loader->find_variable("ompi_mtl_base_selected_component"));
  return is_library_running() && selected && is_named(*selected, "psm2");
}

bool is_ob1_in_use(const void *) {
  // The second is the one that its monitoring component wraps.
  return is_named(library.loader->find_variable("mca_pml_base_selected_component"), "ob1") ||
         is_named(library.loader->find_variable("pml_selected_component"), "ob1");
}

bool window_uses_rdma(const void *window) {
  char name[MPI_MAX_OBJECT_NAME] = "";
  int length = 0;
  if (window) pmpi.Win_get_name(*static_cast<const MPI_Win *>(window), name, &length);
  return std::string_view(name).starts_with("rdma window");
}

}  // namespace

// MPICH locks only if the last caller asked for threads. Open MPI always locks, but takes the level
// for the application's own.
int get_tool_thread_level() {
  if (!library.quirks.shares_thread_level_with_tools) return MPI_THREAD_MULTIPLE;
  int level = MPI_THREAD_SINGLE;
  if (is_library_running()) pmpi.Query_thread(&level);
  return level;
}

bool has_object(int bind, const void *handle_ptr) {
  if (bind == MPIT_BIND_GLOBAL) return true;
  if (bind == MPIT_BIND_MPI_COMMUNICATOR) {
    MPI_Comm comm = *static_cast<const MPI_Comm *>(handle_ptr);
    if (comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF) return is_library_running();
  }
  int finalized = 0;
  pmpi.Finalized(&finalized);
  return !finalized;
}

bool has_info_objects() { return !library.quirks.needs_init_for_info || is_library_running(); }

void save_environment() {
  if (library.quirks.reads_settings_once) get_saved_environment();
}

// Open MPI unloads the libraries that its unused components share, and still lists their variables.
void keep_components_loaded() {
  if (!library.quirks.holds_components_for_tools) return;
  std::vector<std::string> shared;
  support::for_each_module([&](const support::Module &module) {
    if (std::string_view(module.name).contains("mca_common_")) shared.emplace_back(module.name);
    return false;
  });
  for (const std::string &path : shared)
    dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void correct_controlvar(ImportedVariable &imported) {
  if (imported.name.starts_with(mpich_prefix)) {
    if (imported.declaration.datatype == MPIT_CHAR) correct_mpich_string(imported);
    if (imported.declaration.datatype == MPIT_INT) correct_mpich_int(imported);
  } else if (imported.declaration.datatype == MPIT_CHAR) {
    correct_open_mpi_string(imported);
  }
  // Open MPI names some levels of verbosity, and takes any number.
  if (imported.name.ends_with("_verbose")) imported.items = {};
}

void correct_perfvar(ImportedVariable &imported) {
  if (imported.name.starts_with("mtl_psm2_")) imported.variable->is_usable = is_psm2_in_use;
  if (imported.name.starts_with("pml_ob1_")) imported.variable->is_usable = is_ob1_in_use;
  if (imported.name.starts_with("osc_rdma_")) imported.variable->is_usable = window_uses_rdma;
}

}  // namespace mpit::adapter::importer
