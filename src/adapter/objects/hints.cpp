// MPI may ignore a hint and say nothing. So a read asks the library, and a write reads back.
#include "adapter/objects/hints.hpp"

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <optional>
#include <ranges>
#include <set>
#include <string>

#include "adapter/world/world.hpp"
#include "measurement/base/publisher.hpp"

namespace mpit::adapter {
namespace {

enum class Format : uint8_t { flag, number, orderings };
constexpr int orderings_length = 32;

struct Hint {
  const char *name;
  int bind;
  const char *key;
  Format format;
  const char *description;
  int assertion = 0;
};

constexpr Hint hints[] = {
    {"comm.assert_no_any_tag", Communicator::type, "mpi_assert_no_any_tag", Format::flag,
     "Whether the process promises not to use MPI_ANY_TAG", no_any_tag},
    {"comm.assert_no_any_source", Communicator::type, "mpi_assert_no_any_source", Format::flag,
     "Whether the process promises not to use MPI_ANY_SOURCE", no_any_source},
    {"comm.assert_exact_length", Communicator::type, "mpi_assert_exact_length", Format::flag,
     "Whether each message is exactly as long as its receive buffer", exact_length},
    {"comm.assert_allow_overtaking", Communicator::type, "mpi_assert_allow_overtaking",
     Format::flag, "Whether messages may overtake each other", allow_overtaking},
    {"win.no_locks", Window::type, "no_locks", Format::flag,
     "Whether the window is never used with passive target synchronisation"},
    {"file.cb_buffer_size", File::type, "cb_buffer_size", Format::number,
     "Bytes of buffer on each node for collective I/O"},
    {"file.cb_nodes", File::type, "cb_nodes", Format::number,
     "Number of nodes that do collective I/O"},
    {"win.accumulate_ordering", Window::type, "accumulate_ordering", Format::orderings,
     "The orderings that accumulates keep: \"none\", or some of \"rar,raw,war,waw\""},
};

using Text = std::optional<std::string>;

Text get_info_value(MPI_Info info, const char *key) {
  char value[MPI_MAX_INFO_VAL + 1] = "";
  int found = 0;
  pmpi.Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
  return found ? Text{value} : std::nullopt;
}

/// The items of a list such as "rar, waw", in no order.
std::set<std::string> split_items(std::string list) {
  std::erase(list, ' ');
  std::set<std::string> items;
  for (const auto item : std::views::split(list, ',')) items.emplace(item.begin(), item.end());
  return items;
}

/// A hint on one object. It calls the library, without the lock.
template <class T, auto LibraryFunctions::*get_info, auto LibraryFunctions::*set_info>
struct ObjectHint {
  const Hint &hint;
  Handle<T> handle;

  /// What the library reports, or else the standard's default if there is one.
  Text get() const {
    MPI_Info info = MPI_INFO_NULL;
    Text value;
    if ((pmpi.*get_info)(handle, &info) == MPI_SUCCESS) {
      value = get_info_value(info, hint.key);
      pmpi.Info_free(&info);
    }
    if (value || hint.format == Format::number) return value;
    return hint.format == Format::flag ? "false" : "rar,raw,war,waw";
  }

  void set(const std::string &value) const {
    MPI_Info info = MPI_INFO_NULL;
    pmpi.Info_create(&info);
    pmpi.Info_set(info, hint.key, value.c_str());
    (pmpi.*set_info)(handle, info);
    pmpi.Info_free(&info);
  }
};

using CommHint =
    ObjectHint<Communicator, &LibraryFunctions::Comm_get_info, &LibraryFunctions::Comm_set_info>;
using WindowHint =
    ObjectHint<Window, &LibraryFunctions::Win_get_info, &LibraryFunctions::Win_set_info>;
using FileHint =
    ObjectHint<File, &LibraryFunctions::File_get_info, &LibraryFunctions::File_set_info>;

/// Runs `action` on the hint of a handle, if MPI may be asked about its object.
template <class Action>
int with_hint(const Hint &hint, Object &object, Action action) noexcept try {
  const UncountedScope uncounted;
  {
    const LockGuard locked;
    if (!object.handle_count) return MPIT_ERR_INVALIDRESOURCE;
    if (!get_world().is_running() ||
        (!object.is_described && object.ownership == Ownership::predefined)) {
      return MPIT_ERR_INVALIDVAR;
    }
    if (hint.bind == Communicator::type && static_cast<Communicator &>(object).is_pending)
      return MPIT_ERR_SETNOTNOW;
  }
  switch (hint.bind) {
    case Communicator::type:
      return action(CommHint{hint, get_handle(static_cast<Communicator &>(object))});
    case Window::type:
      return action(WindowHint{hint, get_handle(static_cast<Window &>(object))});
    default:
      return action(FileHint{hint, get_handle(static_cast<File &>(object))});
  }
} catch (const std::bad_alloc &) {
  return MPIT_ERR_MEMORY;
}

void set_assertion(Communicator &comm, const Hint &hint, const std::string &value) {
  const int others = comm.assertions.value & ~hint.assertion;
  comm.assertions.set(others | (value == "true" ? hint.assertion : 0));
}

int read_hint(void *context, void *object, void *value) {
  const auto &hint = *static_cast<const Hint *>(context);
  return with_hint(hint, *static_cast<Object *>(object), [&](auto object_hint) -> int {
    const Text text = object_hint.get();
    if (!text) return MPIT_ERR_INVALIDVAR;
    if (hint.format == Format::orderings) {
      std::snprintf(static_cast<char *>(value), orderings_length, "%s", text->c_str());
    } else {
      *static_cast<int *>(value) = hint.format == Format::flag
                                       ? *text == "true"
                                       : static_cast<int>(std::strtol(text->c_str(), nullptr, 10));
    }
    return MPIT_SUCCESS;
  });
}

/// A tool's value as MPI spells it; nothing if it is illegal, which the library would abort
/// object_hint.
Text format_value(const Hint &hint, const void *value) {
  if (hint.format == Format::flag) return *static_cast<const int *>(value) ? "true" : "false";
  if (hint.format == Format::number) return std::to_string(*static_cast<const int *>(value));
  const auto items = split_items(static_cast<const char *>(value));
  if (items == split_items("none")) return "none";
  if (items.empty() || !std::ranges::includes(split_items("rar,raw,war,waw"), items)) return {};
  std::string list;
  for (const std::string &item : items) list += (list.empty() ? "" : ",") + item;
  return list;
}

int write_hint(void *context, void *object, const void *value) {
  const auto &hint = *static_cast<const Hint *>(context);
  return with_hint(hint, *static_cast<Object *>(object), [&](auto object_hint) -> int {
    const Text requested = format_value(hint, value);
    if (!requested) return MPIT_ERR_INVALID;
    const Text before = object_hint.get();
    object_hint.set(*requested);
    const Text after = object_hint.get();
    if (!after || split_items(*after) != split_items(*requested)) {
      if (before && after != before) object_hint.set(*before);  // the library chose a third value
      return MPIT_ERR_SETNEVER;
    }
    const LockGuard locked;
    if (hint.assertion) set_assertion(*static_cast<Communicator *>(object), hint, *requested);
    emit_hint_event(*static_cast<Object *>(object));
    return MPIT_SUCCESS;
  });
}

}  // namespace

void publish_hints() {
  const Publisher tuner{MPIT_VERBOSITY_TUNER_BASIC};
  for (const Hint &hint : hints) {
    const bool is_text = hint.format == Format::orderings;
    const MPIT_Datatype datatype = is_text                       ? MPIT_CHAR
                                   : hint.format == Format::flag ? MPIT_LOGICAL
                                                                 : MPIT_INT;
    mpit_variable variable =
        tuner.declare(hint.name, {datatype, read_hint, is_text ? orderings_length : 1, hint.bind},
                      hint.description);
    variable.set = write_hint;
    variable.context = const_cast<Hint *>(&hint);
    variable.scope = hint.bind == Communicator::type ? MPIT_SCOPE_GROUP : MPIT_SCOPE_GROUP_EQ;
    if (hint.format == Format::number) {
      variable.minimum = 1;
      variable.maximum = std::numeric_limits<int>::max();
    }
    mpit_publish_controlvar(get_provider(), &variable);
  }
}

void read_assertions(Communicator &comm, MPI_Info info) {
  if (info == MPI_INFO_NULL) return;
  for (const Hint &hint : hints) {
    if (!hint.assertion) continue;
    const Text value = run_unlocked([&] { return get_info_value(info, hint.key); });
    if (value) set_assertion(comm, hint, *value);
  }
}

void emit_hint_event(Object &object) {
  if (!events.hint_changed.listeners) return;
  const ResourceEventData data{get_id(object), object.resource_type};
  events.hint_changed.emit(&data);
}

}  // namespace mpit::adapter
