// Usage: probe LIBRARY [--init]
//
// Prints the variables, events and categories of mpit and the MPI library LIBRARY as JSON Lines.
// It is a separate process so that the command loads no MPI library, and survives one that aborts
// on a bad setting. With --init it calls MPI_Init first, which adds variables.
#include <dlfcn.h>
#include <sys/resource.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "recorder/variable.hpp"
#include "support/json_writer.hpp"

using namespace mpit::recording;

namespace {

/// The leading newline ends any unfinished line that the MPI library has printed.
void print_line(std::string_view type, const auto &write_members) {
  std::string line = "\n";
  {
    mpit::JsonWriter json(line);
    json.line([&] {
      json.member("type", type);
      write_members(json);
    });
  }
  std::fputs(line.c_str(), stdout);
}

std::string_view get_datatype_name(MPIT_Datatype datatype) {
  static constexpr std::array<std::string_view, MPIT_UNSIGNED_LONG_LONG + 1> names{
      "",
      "logical",
      "byte",
      "short",
      "int",
      "long",
      "long long",
      "string",
      "float",
      "double",
      "unsigned",
      "unsigned long",
      "unsigned long long"};
  return datatype < std::ssize(names) ? names.at(datatype) : "enumeration";
}

void write_variable(mpit::JsonWriter &json, const Variable &variable,
                    const std::string &description) {
  json.member("name", variable.name);
  json.member("description", description);
  json.member("datatype", get_datatype_name(variable.datatype));
  json.member("count", variable.count);
  json.member("verbosity", variable.verbosity);
  json.member("object", get_object_type_name(variable.bind));
  json.key("choices").array(get_item_names(variable.datatype));
}

void print_control(int index) {
  const Variable variable = Variable::get_control(index);
  print_line("control", [&](mpit::JsonWriter &json) {
    write_variable(json, variable, get_control_description(index));
    static constexpr std::array<std::string_view, 3> scopes{"local", "readonly", "global"};
    json.member("scope", scopes.at(variable.scope));
    try {
      json.member("value", read_control(variable, MPIT_MPI_RESOURCE_NULL));
    } catch (const std::runtime_error &) {
      // It is bound to objects, or its provider was unloaded.
      json.key("value").null();
    }
  });
}

void print_performance(int index) {
  const Variable variable = Variable::get_performance(index);
  print_line("performance", [&](mpit::JsonWriter &json) {
    write_variable(json, variable, get_performance_description(index));
    json.member("class", get_class_name(variable.variable_class));
  });
}

void print_event(int index) {
  print_line("event", [&](mpit::JsonWriter &json) {
    int verbosity = 0;
    json.member("name", read_api_string([&](char *name, int *length) {
                  return MPIT_Event_get_info(index, name, length, &verbosity, nullptr, nullptr,
                                             nullptr, nullptr, nullptr);
                }));
    json.member("description", read_api_string([&](char *text, int *length) {
                  return MPIT_Event_get_info(index, nullptr, nullptr, nullptr, nullptr, nullptr,
                                             text, length, nullptr);
                }));
    json.member("verbosity", verbosity);
  });
}

void print_category(int index) {
  print_line("category", [&](mpit::JsonWriter &json) {
    int controls = 0, performances = 0, categories = 0, events = 0;
    json.member("name", read_api_string([&](char *name, int *length) {
                  return MPIT_Category_get_info(index, name, length, nullptr, nullptr, &controls,
                                                &performances, &categories);
                }));
    json.member("description", read_api_string([&](char *text, int *length) {
                  return MPIT_Category_get_info(index, nullptr, nullptr, text, length, nullptr,
                                                nullptr, nullptr);
                }));
    MPIT_Category_get_num_events(index, &events);
    const auto write_members = [&](const char *kind, int count, int (*get)(int, int, int *)) {
      std::vector<int> indices(count);
      get(index, count, indices.data());
      json.key(kind).array(indices);
    };
    write_members("control", controls, MPIT_Category_get_controlvars);
    write_members("performance", performances, MPIT_Category_get_perfvars);
    write_members("event", events, MPIT_Category_get_events);
    write_members("category", categories, MPIT_Category_get_categories);
  });
}

void print_all(int (*get_count)(int *), void (*print_one)(int)) {
  int count = 0;
  get_count(&count);
  for (int index = 0; index < count; index++) print_one(index);
}

template <typename Function>
Function *find_function(const char *name) {
  void *address = dlsym(RTLD_DEFAULT, name);
  if (!address) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function *>(address);
}

}  // namespace

int main(int argc, char **argv) try {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (argc < 2) throw std::runtime_error("usage: probe LIBRARY [--init]");
  const bool with_mpi = argc > 2;
  if (!dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL)) throw std::runtime_error(dlerror());
  if (MPIT_Init() != MPIT_SUCCESS) throw std::runtime_error("MPIT_Init failed");
  if (Variable::get_performance("mpit.library.name").index < 0) {
    throw std::runtime_error("mpit has no adapter for this library");
  }
  if (with_mpi) find_function<int(int *, char ***)>("MPI_Init")(nullptr, nullptr);
  print_all(MPIT_Controlvar_get_num, print_control);
  print_all(MPIT_Perfvar_get_num, print_performance);
  print_all(MPIT_Event_get_num, print_event);
  print_all(MPIT_Category_get_num, print_category);
  std::fflush(stdout);
  if (with_mpi) find_function<int()>("MPI_Finalize")();
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
