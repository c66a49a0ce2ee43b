#include "core/events/types.hpp"

#include "core/registry/datatypes.hpp"
#include "core/registry/declarations.hpp"
#include "core/registry/names.hpp"

namespace mpit::core {
namespace {

constexpr size_t max_fields = 64;
constexpr std::string_view spaces = " \t\r\n";

constexpr std::pair<std::string_view, MPIT_Datatype> c_types[] = {
    {"int", MPIT_INT},
    {"int32_t", MPIT_INT},
    {"unsigned", MPIT_UNSIGNED},
    {"unsigned int", MPIT_UNSIGNED},
    {"uint32_t", MPIT_UNSIGNED},
    {"long", MPIT_LONG_LONG},
    {"long long", MPIT_LONG_LONG},
    {"int64_t", MPIT_LONG_LONG},
    {"unsigned long", MPIT_UNSIGNED_LONG},
    {"size_t", MPIT_UNSIGNED_LONG},
    {"unsigned long long", MPIT_UNSIGNED_LONG_LONG},
    {"uint64_t", MPIT_UNSIGNED_LONG_LONG},
    {"MPIT_MPI_Resource", MPIT_UNSIGNED_LONG_LONG},
    {"double", MPIT_DOUBLE},
};

struct Member {
  MPIT_Datatype datatype;
  std::string name;
};

MPIT_Datatype find_c_type(std::string_view type_name) {
  for (const auto &[known, datatype] : c_types)
    if (type_name == known) return datatype;
  return MPIT_DATATYPE_NULL;
}

bool is_identifier(std::string_view word) {
  return std::ranges::all_of(word, [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

// The last word is the name, and the others are the type.
Member parse_member(std::string_view text) {
  std::string type;
  std::string_view name;
  for (size_t at = 0; (at = text.find_first_not_of(spaces, at)) != text.npos; at += name.size()) {
    type.append(type.empty() ? "" : " ").append(name);
    name = text.substr(at, text.find_first_of(spaces, at) - at);
  }
  const MPIT_Datatype datatype = find_c_type(type);
  if (!datatype || !is_identifier(name) || find_c_type(name))
    throw DeclarationError{
        MPIT_ERR_INVALIDDATATYPE,
        "expected a field with a type such as int, uint64_t or double and a name, got: " +
            make_excerpt(text)};
  return {datatype, std::string(name)};
}

std::vector<Member> parse_members(std::string_view text) {
  std::vector<Member> members;
  if (text.find_first_not_of(spaces) == text.npos) return members;
  for (size_t at = 0; at <= text.size();) {
    require(members.size() < max_fields, "fields must list at most 64 members");
    const std::string_view member = text.substr(at, text.find(',', at) - at);
    members.push_back(parse_member(member));
    at += member.size() + 1;
  }
  return members;
}

// A retired provider's names may be published again.
bool is_in_use(int kind, const std::string &name) {
  const Entry *entry = catalogs[kind].find(name);
  return entry && !entry->provider->is_retired();
}

}  // namespace

bool EventType::has_same_metadata(const Entry &other) const {
  const auto &old = static_cast<const EventType &>(other);
  return description == old.description && verbosity == old.verbosity && bind == old.bind &&
         fields == old.fields && field_names == old.field_names;
}

int publish_event_type(Provider &provider, const mpit_event_type &declared) {
  auto type = std::make_unique<EventType>();
  set_identity(*type, provider, declared.name, declared.description);
  require(!is_in_use(MPIT_KIND_EVENT, type->name), "the name is already published",
          MPIT_ERR_INVALIDNAME);
  set_verbosity_and_binding(*type, declared);
  type->demand = declared.demand;
  type->listen = declared.listen;
  type->context = declared.context;
  type->listener_lists = std::vector<ListenerList>(declared.bind ? EventType::bound_list_count : 1);

  const std::vector<Member> members = parse_members(declared.fields ? declared.fields : "");
  std::vector<const char *> names;
  for (const Member &member : members) {
    const auto size = static_cast<int>(get_size(member.datatype));
    type->fields.push_back(
        {member.datatype, (type->get_data_size() + size - 1) / size * size, size});
    names.push_back(member.name.c_str());
  }
  if (!names.empty()) {
    // An earlier attempt that ran out of memory may have published its enumeration.
    std::string name = std::string(declared.name) + ".fields";
    if (is_in_use(enumeration_kind, qualify(provider.name(), name)))
      name += std::to_string(catalogs[enumeration_kind].size());
    type->field_names = publish_enumeration(provider, name.c_str(), static_cast<int>(names.size()),
                                            names.data(), nullptr);
  }
  return publish(MPIT_KIND_EVENT, std::move(type));
}

}  // namespace mpit::core
