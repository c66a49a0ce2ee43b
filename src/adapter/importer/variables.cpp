#include "adapter/importer/variables.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <tuple>

#include "adapter/importer/quirks.hpp"

namespace mpit::adapter::importer {
namespace {

// What the two kinds of get_info have in common.
struct VariableInfo {
  Name name;
  Description description;
  int verbosity = 0;
  int bind = 0;
  MPI_Datatype datatype = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
};

std::optional<ImportedVariable> make_imported(const ToolFunctions &functions, int index,
                                              const VariableInfo &info) {
  const ValueType *type = find_value_type(info.datatype);
  const int bind = MPIT_T_FIND(mpit_t_bindings, info.bind);
  if (!type || bind < 0) return std::nullopt;
  ImportedVariable imported{info.name.data, info.description.data, {}, {}, nullptr};
  imported.variable = std::make_unique<Variable>(functions, index, *type, bind);
  if (info.datatype == MPI_INT) imported.items = read_items(functions, info.enumeration);
  imported.declaration.struct_size = sizeof(mpit_variable);
  imported.declaration.datatype = type->datatype;
  imported.declaration.count = MPIT_COUNT_VARIES;
  imported.declaration.verbosity = std::max(MPIT_T_FIND(mpit_t_verbosities, info.verbosity), 0);
  imported.declaration.bind = bind;
  imported.declaration.context = imported.variable.get();
  return imported;
}

// Libraries give many enumerations one name, so each is named after its variable.
void publish_items(mpit_provider provider, ImportedVariable &imported) {
  if (imported.items.names.empty()) return;
  std::vector<const char *> names;
  names.reserve(imported.items.names.size());
  for (const std::string &name : imported.items.names) names.push_back(name.c_str());
  if (const MPIT_Datatype enumeration =
          mpit_publish_enum(provider, imported.name.c_str(), static_cast<int>(names.size()),
                            names.data(), imported.items.values.data()))
    imported.declaration.datatype = enumeration;
}

template <class Publish>
int publish(mpit_provider provider, ImportedVariable &imported, Publish publish_declaration) {
  imported.declaration.name = imported.name.c_str();
  imported.declaration.description = imported.description.c_str();
  const int index = publish_declaration(provider, &imported.declaration);
  // The registry holds it from now on, as the declaration's context.
  if (index >= 0) std::ignore = imported.variable.release();
  return index;
}

// An enumeration that lacks the present value is incomplete.
bool items_contain_value(const ImportedVariable &imported) {
  int value = 0;
  return imported.declaration.count == 1 &&
         read_shared(imported.variable.get(), nullptr, &value) == MPIT_SUCCESS &&
         std::ranges::count(imported.items.values, value) > 0;
}

int get_element_count(Variable &variable) {
  void *handle = nullptr;
  int count = MPIT_COUNT_VARIES;
  if (performance_delegate.open(&variable, nullptr, &handle, &count) == MPIT_SUCCESS)
    performance_delegate.close(&variable, handle);
  return count;
}

}  // namespace

int import_controlvar(const ToolFunctions &functions, mpit_provider provider, int index,
                      std::vector<Variable *> &shared_variables) {
  VariableInfo info;
  int scope = 0;
  if (functions.cvar_get_info(index, info.name.data, &info.name.length, &info.verbosity,
                              &info.datatype, &info.enumeration, info.description.data,
                              &info.description.length, &info.bind, &scope) != MPI_SUCCESS)
    return -1;
  auto imported = make_imported(functions, index, info);
  if (!imported) return -1;
  mpit_variable &declaration = imported->declaration;
  declaration.scope = std::max(MPIT_T_FIND(mpit_t_scopes, scope), 0);
  if (declaration.bind == MPIT_BIND_GLOBAL) {
    Variable &variable = *imported->variable;
    if (functions.cvar_handle_alloc(index, nullptr, &variable.shared, &variable.count) !=
        MPI_SUCCESS)
      return -1;
    declaration.count = variable.count;
    declaration.flags = MPIT_PERMANENT;
    declaration.get = read_shared;
    declaration.set = write_shared;
    correct_controlvar(*imported);
    if (!imported->items.names.empty() && !items_contain_value(*imported)) imported->items = {};
  } else {
    declaration.delegate = &bound_control_delegate;
  }
  publish_items(provider, *imported);
  Variable *variable = imported->variable.get();
  shared_variables.reserve(std::bit_ceil(shared_variables.size() + 1));
  const int published = publish(provider, *imported, mpit_publish_controlvar);
  if (published >= 0 && variable->bind == MPIT_BIND_GLOBAL) shared_variables.push_back(variable);
  return published;
}

int import_perfvar(const ToolFunctions &functions, mpit_provider provider, int index) {
  VariableInfo info;
  int varclass = 0, readonly = 0, continuous = 0, atomic = 0;
  if (functions.pvar_get_info(index, info.name.data, &info.name.length, &info.verbosity, &varclass,
                              &info.datatype, &info.enumeration, info.description.data,
                              &info.description.length, &info.bind, &readonly, &continuous,
                              &atomic) != MPI_SUCCESS)
    return -1;
  auto imported = make_imported(functions, index, info);
  if (!imported) return -1;
  mpit_variable &declaration = imported->declaration;
  declaration.varclass = std::max(MPIT_T_FIND(mpit_t_classes, varclass), 0);
  declaration.flags = MPIT_NAME_PER_CLASS | (readonly ? MPIT_READONLY : 0) |
                      (continuous ? MPIT_CONTINUOUS : 0) | (atomic ? 0 : MPIT_NO_ATOMIC);
  declaration.delegate = &performance_delegate;
  correct_perfvar(*imported);
  if (declaration.bind == MPIT_BIND_GLOBAL)
    declaration.count = get_element_count(*imported->variable);
  publish_items(provider, *imported);
  if (const int published = publish(provider, *imported, mpit_publish_perfvar); published >= 0)
    return published;
  // Its datatype does not suit its class, as with a state that has no enumeration.
  declaration.varclass = MPIT_PERFVAR_CLASS_GENERIC;
  return publish(provider, *imported, mpit_publish_perfvar);
}

}  // namespace mpit::adapter::importer
