#include "core/registry/variables.hpp"

#include <tuple>

#include "core/registry/declarations.hpp"
#include "core/registry/names.hpp"

namespace mpit::core {

namespace {

constexpr int max_elements = 1 << 27;
constexpr size_t max_offset = size_t{1} << 32;
constexpr unsigned known_flags = 2 * MPIT_ANY_INT - 1;

/// By class: the suffix that distinguishes a variable from one of the same name in another class.
constexpr std::array<std::string_view, MPIT_PERFVAR_CLASS_EVENT_TIMER + 1> class_suffixes{
    ":generic",       ":state",        ":level",   ":size",      ":percentage",
    ":highwatermark", ":lowwatermark", ":counter", ":aggregate", ":timer"};

Behaviour get_behaviour(int varclass) {
  if (varclass == MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK) return Behaviour::high_mark;
  if (varclass == MPIT_PERFVAR_CLASS_RESOURCE_LOWWATERMARK) return Behaviour::low_mark;
  return varclass >= MPIT_PERFVAR_CLASS_EVENT_COUNTER ? Behaviour::sum : Behaviour::current;
}

void check_class(const Variable &variable) {
  constexpr int code = MPIT_ERR_INVALIDDATATYPE;
  const MPIT_Datatype type = variable.datatype;
  switch (variable.varclass) {
    case MPIT_PERFVAR_CLASS_GENERIC:
      return;
    case MPIT_PERFVAR_CLASS_STATE:
      return require(variable.enumeration, "a state must be an enumeration", code);
    case MPIT_PERFVAR_CLASS_EVENT_COUNTER:
      return require(is_integer(type), "a counter must be an integer", code);
    case MPIT_PERFVAR_CLASS_RESOURCE_PERCENTAGE:
      return require(is_floating(type), "a percentage must be floating point", code);
    default:
      return require(is_integer(type) || is_floating(type),
                     "this varclass requires a numeric datatype", code);
  }
}

/// The next wider type that MPI_T has.
MPIT_Datatype get_standard_type(MPIT_Datatype type, bool never_negative) {
  switch (type) {
    case MPIT_LOGICAL:
    case MPIT_BYTE:
    case MPIT_SHORT:
    case MPIT_INT:
      return never_negative ? MPIT_UNSIGNED : MPIT_INT;
    case MPIT_LONG:
      return never_negative ? MPIT_UNSIGNED_LONG : MPIT_LONG_LONG;
    case MPIT_LONG_LONG:
      return never_negative ? MPIT_UNSIGNED_LONG_LONG : MPIT_LONG_LONG;
    case MPIT_FLOAT:
      return MPIT_DOUBLE;
    default:
      return type;
  }
}

void set_datatype(Variable &variable, const mpit_variable &declared) {
  constexpr int code = MPIT_ERR_INVALIDDATATYPE;
  variable.in_ticks = declared.flags & MPIT_IN_TICKS;
  const MPIT_Datatype default_type = variable.in_ticks ? MPIT_DOUBLE : MPIT_UNSIGNED_LONG_LONG;
  variable.datatype = declared.datatype ? declared.datatype : default_type;
  if (variable.in_ticks) {
    require(variable.datatype == MPIT_DOUBLE ||
                (is_integer(variable.datatype) && get_size(variable.datatype) == sizeof(uint64_t)),
            "MPIT_IN_TICKS requires a 64-bit integer datatype or MPIT_DOUBLE", code);
    variable.datatype = MPIT_DOUBLE;
  }
  variable.enumeration = find_enumeration(variable.datatype);
  require(variable.enumeration || is_predefined(variable.datatype),
          "datatype is neither predefined nor an enumeration", code);
  const MPIT_Datatype api_types = variable.enumeration ? MPIT_INT : variable.datatype;
  variable.api_types[draft_api] = api_types;
  variable.api_types[standard_api] = get_standard_type(api_types, false);
  variable.storage = variable.in_ticks ? MPIT_UNSIGNED_LONG_LONG : api_types;
  variable.element_size = get_size(variable.storage);
}

void set_count(Variable &variable, const mpit_variable &declared) {
  require(declared.count >= MPIT_COUNT_VARIES && declared.count <= max_elements,
          "count must be from 0 to 134,217,728, or MPIT_COUNT_VARIES");
  require(declared.count || !variable.is_string() || declared.delegate,
          "MPIT_CHAR requires a count that includes the terminator");
  variable.count = declared.count ? declared.count : 1;
  if (variable.count != MPIT_COUNT_VARIES) return;
  require(declared.count_of || declared.delegate,
          "MPIT_COUNT_VARIES requires count_of or a delegate");
  variable.count_of = declared.count_of;
}

void set_storage(Variable &variable, const mpit_variable &declared) {
  variable.address = declared.address;
  variable.offset = declared.offset;
  variable.stride = declared.stride ? declared.stride : variable.element_size;
  variable.get = declared.get;
  variable.set = declared.set;
  variable.context = declared.context;
  if (declared.delegate) {
    variable.delegate = std::make_unique<mpit_delegate>(copy_sized(declared.delegate));
    require(variable.delegate->open && variable.delegate->close && variable.delegate->read,
            "a delegate requires open, close and read");
  }
  require(declared.offset < max_offset && declared.stride < max_offset,
          "offset and stride must be less than 4 GiB");
  const auto address = reinterpret_cast<uintptr_t>(declared.address);
  require((address | variable.offset | variable.stride) % variable.element_size == 0,
          "address, offset and stride must be aligned for the datatype");
  variable.permanent = (declared.flags & MPIT_PERMANENT) && !variable.bind && !variable.delegate;
}

void require_storage(const Variable &variable) {
  require(variable.delegate || variable.get || variable.has_memory(),
          "one of address, get, delegate or bind is required");
}

std::unique_ptr<Variable> make_variable(Provider &provider, const mpit_variable &declared) {
  auto variable = std::make_unique<Variable>();
  set_identity(*variable, provider, declared.name, declared.description);
  variable->standard_name_length = variable->name.size();
  require((declared.flags & ~known_flags) == 0, "flags has an unknown bit");
  set_verbosity_and_binding(*variable, declared);
  set_datatype(*variable, declared);
  set_count(*variable, declared);
  set_storage(*variable, declared);
  return variable;
}

void set_capabilities(Variable &variable, unsigned flags) {
  const mpit_delegate *delegate = variable.delegate.get();
  const bool passive = variable.behaviour == Behaviour::current;
  variable.readonly =
      (flags & MPIT_READONLY) || (delegate ? !delegate->write && !delegate->reset : passive);
  variable.continuous =
      (flags & MPIT_CONTINUOUS) || (delegate ? !delegate->start || !delegate->stop : passive);
  variable.atomic =
      !(flags & MPIT_NO_ATOMIC) && (delegate ? delegate->readreset != nullptr : !variable.readonly);
}

/// A performance variable whose storage the caller validates.
std::unique_ptr<Variable> make_unchecked_perfvar(Provider &provider,
                                                 const mpit_variable &declared) {
  auto variable = make_variable(provider, declared);
  require(static_cast<size_t>(declared.varclass) < class_suffixes.size(),
          "varclass must be an MPIT_PERFVAR_CLASS_* constant");
  variable->varclass = declared.varclass;
  variable->behaviour = get_behaviour(declared.varclass);
  variable->demand = declared.demand;
  check_class(*variable);
  set_capabilities(*variable, declared.flags);
  if (declared.varclass != MPIT_PERFVAR_CLASS_GENERIC && !variable->enumeration)
    variable->api_types[standard_api] = get_standard_type(variable->datatype, true);
  if (declared.flags & MPIT_NAME_PER_CLASS) {
    const auto *first = static_cast<Variable *>(catalogs[MPIT_KIND_PERFVAR].find(variable->name));
    if (first && first->varclass != variable->varclass)
      variable->name += class_suffixes[variable->varclass];
  }
  return variable;
}

}  // namespace

bool Variable::has_same_metadata(const Entry &other) const {
  const auto get_metadata = [](const Variable &it) {
    return std::tie(it.description, it.datatype, it.count, it.varclass, it.scope, it.verbosity,
                    it.bind, it.readonly, it.continuous, it.atomic);
  };
  return get_metadata(*this) == get_metadata(static_cast<const Variable &>(other));
}

const Variable *find_by_standard_name(std::string_view name, int varclass) {
  const auto match = [&](std::string_view unique_name) {
    const auto *found = static_cast<Variable *>(catalogs[MPIT_KIND_PERFVAR].find(unique_name));
    return found && found->varclass == varclass && found->standard_name() == name ? found : nullptr;
  };
  if (const Variable *found = match(name)) return found;
  if (static_cast<size_t>(varclass) >= class_suffixes.size() || name.size() > max_name_length)
    return nullptr;
  std::array<char, max_name_length + 32> suffixed;
  char *end = std::copy(name.begin(), name.end(), suffixed.data());
  end = std::copy(class_suffixes[varclass].begin(), class_suffixes[varclass].end(), end);
  return match({suffixed.data(), end});
}

std::unique_ptr<Variable> make_controlvar(Provider &provider, const mpit_variable &declared) {
  auto variable = make_variable(provider, declared);
  require_storage(*variable);
  require(declared.scope >= 0 && declared.scope <= MPIT_SCOPE_ALL_EQ,
          "scope must be an MPIT_SCOPE_* constant");
  require(declared.minimum <= declared.maximum, "minimum is greater than maximum");
  require(!variable->in_ticks, "MPIT_IN_TICKS is not valid for a control variable");
  variable->is_interval = declared.flags & MPIT_INTERVAL;
  require(!variable->is_interval || (variable->count == 2 && (is_integer(variable->datatype) ||
                                                              is_floating(variable->datatype))),
          "MPIT_INTERVAL requires count=2 and a numeric datatype");
  variable->accepts_any_int = declared.flags & MPIT_ANY_INT;
  require(!variable->accepts_any_int || variable->enumeration || variable->datatype == MPIT_LOGICAL,
          "MPIT_ANY_INT requires an enumeration or MPIT_LOGICAL");
  variable->minimum = declared.minimum;
  variable->maximum = declared.maximum;
  const bool writable = variable->delegate ? variable->delegate->write != nullptr
                                           : variable->set || variable->has_memory();
  require(
      !(declared.flags & MPIT_FROM_ENVIRONMENT) ||
          (writable && !variable->bind && !variable->delegate && variable->count > 0),
      "MPIT_FROM_ENVIRONMENT requires an unbound variable with a fixed count, and address or set");
  variable->scope = declared.scope == MPIT_SCOPE_GLOBAL ? MPIT_SCOPE_ALL_EQ : declared.scope;
  if (variable->scope != MPIT_SCOPE_CONSTANT && (!writable || (declared.flags & MPIT_READONLY)))
    variable->scope = MPIT_SCOPE_READONLY;
  variable->readonly =
      variable->scope == MPIT_SCOPE_READONLY || variable->scope == MPIT_SCOPE_CONSTANT;
  return variable;
}

std::unique_ptr<Variable> make_perfvar(Provider &provider, const mpit_variable &declared) {
  auto variable = make_unchecked_perfvar(provider, declared);
  require_storage(*variable);
  require(variable->delegate || variable->behaviour == Behaviour::current ||
              variable->behaviour == Behaviour::sum,
          "a watermark must be published with mpit_publish_level");
  return variable;
}

std::unique_ptr<Variable> make_counter(Provider &provider, mpit_variable declared) {
  if (!declared.varclass)
    declared.varclass = declared.flags & MPIT_IN_TICKS ? MPIT_PERFVAR_CLASS_EVENT_TIMER
                                                       : MPIT_PERFVAR_CLASS_EVENT_COUNTER;
  if (!declared.demand) declared.flags |= MPIT_PERMANENT;
  auto variable = make_unchecked_perfvar(provider, declared);
  require(variable->behaviour == Behaviour::sum && variable->storage == MPIT_UNSIGNED_LONG_LONG,
          "mpit_publish_counter requires a 64-bit counter, aggregate or timer");
  require(!declared.bind && !declared.address && !declared.get && !declared.delegate &&
              variable->count > 0,
          "mpit_publish_counter requires a fixed count, and no bind, address, get or delegate");
  return variable;
}

std::vector<std::unique_ptr<Entry>> make_level(Provider &provider, mpit_variable declared) {
  require(!declared.get && !declared.delegate && (declared.count == 0 || declared.count == 1) &&
              (!declared.datatype || declared.datatype == MPIT_UNSIGNED_LONG_LONG) &&
              !(declared.flags & MPIT_IN_TICKS),
          "mpit_publish_level requires one mpit_level, at address or offset");
  declared.varclass = MPIT_PERFVAR_CLASS_RESOURCE_LEVEL;
  auto current = make_perfvar(provider, declared);
  current->behaviour = Behaviour::level;
  std::vector<std::unique_ptr<Entry>> variables;
  variables.push_back(std::move(current));

  const auto add_mark = [&](int varclass, const char *suffix, std::string description) {
    const std::string name = declared.name + std::string(suffix);
    if (const auto &level = variables.front()->description; !level.empty())
      description += ": " + level;
    mpit_variable mark = declared;
    mark.name = name.c_str();
    mark.description = description.c_str();
    mark.varclass = varclass;
    variables.push_back(make_unchecked_perfvar(provider, mark));
  };
  add_mark(MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK, "_high", "Highest level while started");
  if (!(declared.flags & MPIT_NO_LOW_WATERMARK))
    add_mark(MPIT_PERFVAR_CLASS_RESOURCE_LOWWATERMARK, "_low", "Lowest level while started");
  return variables;
}

}  // namespace mpit::core
