#include "recorder/variable.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace mpit::recording {
namespace {

/// Calls `visit` with a zero of the C type of one element.
template <typename Visitor>
auto visit_element_type(MPIT_Datatype datatype, Visitor visit) {
  switch (datatype) {
    case MPIT_BYTE:
    case MPIT_CHAR:
      return visit(static_cast<unsigned char>(0));
    case MPIT_SHORT:
      return visit(short{0});
    case MPIT_LONG:
      return visit(0L);
    case MPIT_LONG_LONG:
      return visit(0LL);
    case MPIT_UNSIGNED:
      return visit(0U);
    case MPIT_UNSIGNED_LONG:
      return visit(0UL);
    case MPIT_UNSIGNED_LONG_LONG:
      return visit(0ULL);
    case MPIT_FLOAT:
      return visit(0.0F);
    case MPIT_DOUBLE:
      return visit(0.0);
    default:
      return visit(0);
  }
}

template <typename T>
T get_element(std::span<const std::uint64_t> words, int element) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char *>(words.data()) + sizeof value * element,
              sizeof value);
  return value;
}

bool is_enumeration(MPIT_Datatype datatype) {
  int datatype_class = MPIT_DATATYPECLASS_PREDEFINED;
  MPIT_Datatype_get_class(datatype, &datatype_class);
  return datatype_class == MPIT_DATATYPECLASS_ENUMERATION;
}

std::string get_item_name(MPIT_Datatype datatype, int item) {
  return read_api_string([&](char *name, int *length) {
    return MPIT_Datatype_enum_get_item(datatype, item, name, length);
  });
}

void check_result(int code) {
  if (code != MPIT_SUCCESS) throw std::runtime_error(get_error_message(code));
}

class ControlHandle {
 public:
  ControlHandle(const Variable &variable, MPIT_MPI_Resource resource) {
    check_result(MPIT_Controlvar_handle_allocate(variable.index, resource, &handle));
    MPIT_Controlvar_handle_get_count(handle, &count);
  }
  ControlHandle(const ControlHandle &) = delete;
  ~ControlHandle() { MPIT_Controlvar_handle_free(&handle); }

  MPIT_Controlvar_handle handle = MPIT_CONTROLVAR_HANDLE_NULL;
  int count = 0;
};

}  // namespace

std::string get_error_message(int code) {
  return read_api_string(
      [&](char *text, int *length) { return MPIT_Error_string(code, text, length); });
}

std::string_view get_class_name(int variable_class) {
  static constexpr std::array<std::string_view, MPIT_PERFVAR_CLASS_EVENT_TIMER + 1> names{
      "generic",       "state",        "level",   "size",      "percentage",
      "highwatermark", "lowwatermark", "counter", "aggregate", "timer"};
  return names.at(variable_class);
}

std::string_view get_object_type_name(int resource_type) {
  static constexpr std::array<std::string_view, MPIT_MPI_RESOURCE_TYPE_COUNT> names{
      "",         "communicator", "datatype", "errorhandler", "file", "group",
      "operator", "request",      "window",   "message",      "info", "session"};
  return names.at(resource_type);
}

std::vector<std::string> get_item_names(MPIT_Datatype datatype) {
  int count = 0;
  MPIT_Datatype_enum_get_info(datatype, &count, nullptr, nullptr);
  std::vector<std::string> items(count);
  for (int item = 0; item < count; item++) items[item] = get_item_name(datatype, item);
  return items;
}

Variable Variable::get_performance(int index) {
  Variable v;
  v.index = index;
  v.name = read_api_string([&](char *name, int *length) {
    return MPIT_Perfvar_get_info(index, name, length, &v.verbosity, &v.variable_class, &v.datatype,
                                 &v.count, nullptr, nullptr, &v.bind, nullptr);
  });
  return v;
}

Variable Variable::get_control(int index) {
  Variable v;
  v.index = index;
  MPIT_Controlvar_attributes attributes{};
  v.name = read_api_string([&](char *name, int *length) {
    return MPIT_Controlvar_get_info(index, name, length, &v.verbosity, &v.datatype, &v.count,
                                    nullptr, nullptr, &v.bind, &attributes);
  });
  MPIT_Controlvar_attr_get_scope(attributes, &v.scope);
  return v;
}

Variable Variable::get_performance(const std::string &name) {
  int index = -1;
  MPIT_Perfvar_get_index(name.c_str(), &index);
  return get_performance(index);
}

Variable Variable::get_control(const std::string &name) {
  int index = -1;
  MPIT_Controlvar_get_index(name.c_str(), &index);
  return get_control(index);
}

bool Variable::is_cumulative() const {
  return variable_class == MPIT_PERFVAR_CLASS_EVENT_COUNTER ||
         variable_class == MPIT_PERFVAR_CLASS_EVENT_AGGREGATE ||
         variable_class == MPIT_PERFVAR_CLASS_EVENT_TIMER;
}

bool Variable::has_history() const {
  return is_cumulative() || variable_class == MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK ||
         variable_class == MPIT_PERFVAR_CLASS_RESOURCE_LOWWATERMARK;
}

Quantity Variable::combine(Quantity earlier, Quantity later) const {
  if (variable_class == MPIT_PERFVAR_CLASS_RESOURCE_HIGHWATERMARK) return std::max(earlier, later);
  if (variable_class == MPIT_PERFVAR_CLASS_RESOURCE_LOWWATERMARK) return std::min(earlier, later);
  return is_cumulative() ? earlier + later : later;
}

std::string get_performance_description(int index) {
  return read_api_string([&](char *text, int *length) {
    return MPIT_Perfvar_get_info(index, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, text,
                                 length, nullptr, nullptr);
  });
}

std::string get_control_description(int index) {
  return read_api_string([&](char *text, int *length) {
    return MPIT_Controlvar_get_info(index, nullptr, nullptr, nullptr, nullptr, nullptr, text,
                                    length, nullptr, nullptr);
  });
}

std::size_t Value::get_element_size(MPIT_Datatype datatype) {
  return visit_element_type(datatype, [](auto zero) { return sizeof zero; });
}

// The extra word terminates a string that fills its count.
Value::Value(MPIT_Datatype datatype, int count) : datatype_(datatype), count_(count) {
  const std::size_t words = get_element_size(datatype) * count / sizeof inline_words_[0] + 1;
  if (words > inline_words_.size()) heap_words_.resize(words);
}

std::optional<Value> Value::parse(MPIT_Datatype datatype, int count, const std::string &text) {
  Value value(datatype, count);
  if (datatype == MPIT_CHAR) {
    if (std::ssize(text) >= count) return std::nullopt;
    text.copy(static_cast<char *>(value.data()), text.size());
    return value;
  }
  const std::vector<std::string> items = datatype == MPIT_LOGICAL
                                             ? std::vector<std::string>{"false", "true"}
                                             : get_item_names(datatype);
  const auto item = std::find(items.begin(), items.end(), text);
  const std::string digits = item == items.end() ? text : std::to_string(item - items.begin());
  const bool parsed = visit_element_type(datatype, [&](auto number) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    std::memcpy(value.data(), &number, sizeof number);
    return error == std::errc() && *end == '\0';
  });
  return parsed && count == 1 ? std::optional(value) : std::nullopt;
}

bool Value::is_text() const {
  return datatype_ == MPIT_CHAR || (count_ == 1 && is_enumeration(datatype_));
}

Quantity Value::at(int element) const {
  if (element >= count_) return 0;
  return visit_element_type(
      datatype_, [&]<typename T>(T) -> Quantity { return get_element<T>(get_words(), element); });
}

Quantity Value::get_sum() const {
  Quantity sum = 0;
  for_each_nonzero([&](int element) { sum += at(element); });
  return sum;
}

void Value::accumulate(const Value &earlier, const Variable &variable) {
  visit_element_type(datatype_, [&]<typename T>(T) {
    for (int i = 0; i < std::min(count_, earlier.count_); i++) {
      const auto value = static_cast<T>(variable.combine(earlier.at(i), at(i)));
      std::memcpy(static_cast<char *>(data()) + sizeof value * i, &value, sizeof value);
    }
  });
}

std::string Value::format_element(int element) const {
  if (datatype_ == MPIT_LOGICAL) return as<int>(element) != 0 ? "true" : "false";
  if (is_enumeration(datatype_)) return get_item_name(datatype_, as<int>(element));
  return visit_element_type(datatype_, [&]<typename T>(T) {
    char digits[32];
    return std::string(
        digits, std::to_chars(digits, std::end(digits), get_element<T>(get_words(), element)).ptr);
  });
}

std::string Value::to_string() const {
  if (datatype_ == MPIT_CHAR) return reinterpret_cast<const char *>(get_words().data());
  std::string text;
  for (int i = 0; i < count_; i++) text.append(i > 0 ? ":" : "") += format_element(i);
  return text;
}

Handle::Handle(MPIT_Perfvar_session session, const Variable &variable, MPIT_MPI_Resource resource)
    : session_(session), datatype_(variable.datatype) {
  MPIT_Perfvar_handle_allocate(session, variable.index, resource, &handle_);
  MPIT_Perfvar_handle_get_count(session, handle_, &count_);
}

Handle::Handle(Handle &&other) noexcept
    : session_(other.session_),
      handle_(std::exchange(other.handle_, MPIT_PERFVAR_HANDLE_NULL)),
      datatype_(other.datatype_),
      count_(other.count_) {}

Handle::~Handle() {
  if (handle_ != MPIT_PERFVAR_HANDLE_NULL) MPIT_Perfvar_handle_free(session_, &handle_);
}

Value Handle::read() const {
  Value value(datatype_, count_);
  if (MPIT_Perfvar_read(session_, handle_, value.data()) != MPIT_SUCCESS) return {};
  return value;
}

Handle Session::open(const Variable &variable, MPIT_MPI_Resource resource) const {
  Handle handle(session_, variable, resource);
  if (is_measuring_) handle.start();
  return handle;
}

void Session::set_measuring(bool is_measuring) {
  if (is_measuring_.exchange(is_measuring) == is_measuring) return;
  (is_measuring ? MPIT_Perfvar_start : MPIT_Perfvar_stop)(session_, MPIT_PERFVAR_ALL_HANDLES);
}

std::string read_control(const Variable &variable, MPIT_MPI_Resource resource) {
  const ControlHandle control(variable, resource);
  Value value(variable.datatype, control.count);
  check_result(MPIT_Controlvar_read(control.handle, value.data()));
  return value.to_string();
}

void write_control(const Variable &variable, MPIT_MPI_Resource resource, const std::string &text) {
  const ControlHandle control(variable, resource);
  std::optional<Value> value = Value::parse(variable.datatype, control.count, text);
  check_result(value ? MPIT_Controlvar_write(control.handle, value->data()) : MPIT_ERR_INVALID);
}

}  // namespace mpit::recording
