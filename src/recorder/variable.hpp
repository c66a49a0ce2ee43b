// C++ wrappers of the MPIT_* API, for the recorder and the probe.
#pragma once

#include <mpit.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/quantity.hpp"

namespace mpit::recording {

/// The string that `get(char *buffer, int *length)` returns by the API's convention.
template <typename Get>
std::string read_api_string(Get get) {
  int length = 0;
  if (get(nullptr, &length) != MPIT_SUCCESS) return {};
  std::string text(length - 1, '\0');
  get(text.data(), &length);
  return text;
}

std::string get_error_message(int code);

/// The record's name for a MPIT_PERFVAR_CLASS_*.
std::string_view get_class_name(int variable_class);

/// The record's name for a MPIT_MPI_RESOURCE_TYPE_*; empty for the process.
std::string_view get_object_type_name(int resource_type);

/// An enumeration's items; none for another datatype.
std::vector<std::string> get_item_names(MPIT_Datatype datatype);

/// The description of a control or performance variable.
struct Variable {
  static Variable get_performance(int index);
  static Variable get_control(int index);
  /// An unknown name gives a variable with index -1, for which handle allocation fails.
  static Variable get_performance(const std::string &name);
  static Variable get_control(const std::string &name);

  /// Providers' names begin with their own and a dot. The MPI library's have no dot.
  bool is_from_mpi_library() const { return name.find('.') == std::string::npos; }
  bool is_from_mpit() const { return name.starts_with("mpit."); }
  /// Whether it is a counter, an aggregate or a timer.
  bool is_cumulative() const;
  /// Whether it is cumulative or a watermark, so that its value covers an interval.
  bool has_history() const;
  /// The value over two intervals, given that of each. Without history, it is `later`.
  Quantity combine(Quantity earlier, Quantity later) const;

  int index = -1;
  std::string name;
  MPIT_Datatype datatype = MPIT_DATATYPE_NULL;
  int count = 0;
  int bind = MPIT_BIND_GLOBAL;
  int verbosity = 0;
  int variable_class = MPIT_PERFVAR_CLASS_GENERIC;
  int scope = MPIT_SCOPE_READONLY;
};

std::string get_performance_description(int index);
std::string get_control_description(int index);

/// A variable's elements at one moment. Past its end, every element is 0.
class Value {
 public:
  Value() = default;
  Value(MPIT_Datatype datatype, int count);

  /// The inverse of to_string(), for a single element or a string.
  static std::optional<Value> parse(MPIT_Datatype datatype, int count, const std::string &text);

  int size() const { return count_; }
  void *data() { return heap_words_.empty() ? inline_words_.data() : heap_words_.data(); }
  /// Whether it is a string or an enumeration's item.
  bool is_text() const;

  Quantity at(int element) const;

  template <typename T>
  T as(int element = 0) const {
    return static_cast<T>(at(element));
  }

  /// The sum of the elements.
  Quantity get_sum() const;

  /// Calls `visit(element)` for each that is not 0. An array by peer is long and nearly all zeros.
  template <typename Visitor>
  void for_each_nonzero(Visitor visit) const {
    const Words words = this->get_words();
    const int per_word = static_cast<int>(sizeof words[0] / get_element_size(datatype_));
    for (int word = 0; word < std::ssize(words); word++) {
      if (words[word] == 0) continue;
      for (int element = word * per_word; element < (word + 1) * per_word; element++) {
        if (at(element) != 0) visit(element);
      }
    }
  }

  /// Makes this the value of `variable` over an `earlier` interval followed by its own.
  void accumulate(const Value &earlier, const Variable &variable);

  /// As a user would type it: a string, an item's name, true or false, or numbers between colons.
  std::string to_string() const;

 private:
  using Words = std::span<const std::uint64_t>;

  Words get_words() const {
    return heap_words_.empty() ? Words(inline_words_) : Words(heap_words_);
  }
  static std::size_t get_element_size(MPIT_Datatype datatype);
  std::string format_element(int element) const;

  MPIT_Datatype datatype_ = MPIT_DATATYPE_NULL;
  int count_ = 0;
  std::array<std::uint64_t, 2> inline_words_{};  // a single number needs no allocation
  std::vector<std::uint64_t> heap_words_;
};

/// A handle on a performance variable. One that could not be allocated reads as an empty Value.
class Handle {
 public:
  Handle(MPIT_Perfvar_session session, const Variable &variable, MPIT_MPI_Resource resource);
  Handle(Handle &&other) noexcept;
  Handle &operator=(Handle &&) = delete;
  ~Handle();

  void start() const { MPIT_Perfvar_start(session_, handle_); }
  Value read() const;
  /// The same for 64-bit elements, into a buffer for all. A failure leaves `elements` unchanged.
  void read_into(std::span<std::uint64_t> elements) const {
    MPIT_Perfvar_read(session_, handle_, elements.data());
  }

 private:
  MPIT_Perfvar_session session_;
  MPIT_Perfvar_handle handle_ = MPIT_PERFVAR_HANDLE_NULL;
  MPIT_Datatype datatype_;
  int count_ = 0;
};

/// Handles that are started and stopped together.
class Session {
 public:
  Session() { MPIT_Perfvar_session_create(&session_); }
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session() { MPIT_Perfvar_session_free(&session_); }

  /// A handle that measures whenever the session does.
  Handle open(const Variable &variable, MPIT_MPI_Resource resource = MPIT_MPI_RESOURCE_NULL) const;
  Handle open(const std::string &name) const { return open(Variable::get_performance(name)); }

  /// Starts or stops all handles. They are initially started.
  void set_measuring(bool is_measuring);

 private:
  MPIT_Perfvar_session session_ = MPIT_PERFVAR_SESSION_NULL;
  std::atomic<bool> is_measuring_ = true;
};

/// A control variable's value as text. Throws std::runtime_error if it cannot be read.
std::string read_control(const Variable &variable, MPIT_MPI_Resource resource);

/// Sets a control variable from text. Throws std::runtime_error if it is refused.
void write_control(const Variable &variable, MPIT_MPI_Resource resource, const std::string &text);

}  // namespace mpit::recording
