// How the C APIs pass handles, strings and outputs to and from the core.
#pragma once

#include <mpit/backend.h>

#include <cstring>
#include <string_view>

#define MPIT_STRINGIFY_EXPANDED(symbol) #symbol
#define MPIT_STRINGIFY(symbol) MPIT_STRINGIFY_EXPANDED(symbol)

/// Begins the definition of PMPIT_name, and makes MPIT_name an alias that a tool can replace.
#define MPIT_DEFINE(name, ...)                                                                     \
  extern "C" [[gnu::weak, gnu::alias(MPIT_STRINGIFY(PMPIT_##name))]] int MPIT_##name(__VA_ARGS__); \
  int PMPIT_##name(__VA_ARGS__)

namespace mpit::api {

inline mpit_string to_c_string(std::string_view text) {
  return {text.data(), static_cast<int>(text.size())};
}

/// Stores an optional output.
template <class T, class Value>
void store_output(T *output, Value value) {
  if (output) *output = value;
}

/// Stores a function's one required output, and returns its code.
template <class T, class Value>
int store_result(T *output, Value value) {
  store_output(output, value);
  return output ? MPIT_SUCCESS : MPIT_ERR_INVALID;
}

inline bool is_negative(const int *length) { return length && *length < 0; }

/// Returns a string by the rule of <mpit.h>. The caller has rejected a negative `length`.
inline void store_string(std::string_view text, char *buffer, int *length) {
  if (!length) return;
  if (buffer && *length > 0) buffer[text.copy(buffer, *length - 1)] = '\0';
  *length = static_cast<int>(text.size()) + 1;
}

template <class Handle>
uint64_t get_id(Handle handle) {
  return reinterpret_cast<uintptr_t>(handle);
}

// A tool's handle is 64 bits of a type that only its header knows.

/// Runs `create(uint64_t &id)` and stores its ID at `handle`.
template <class Create>
int create_handle(void *handle, Create &&create) {
  if (!handle) return MPIT_ERR_INVALID;
  uint64_t id = 0;
  const int code = create(id);
  if (code == MPIT_SUCCESS) std::memcpy(handle, &id, sizeof id);
  return code;
}

/// Runs `free(uint64_t id)` on the ID at `handle`, and stores `null` there.
template <class Free>
int destroy_handle(void *handle, Free &&free, uint64_t null = 0) {
  if (!handle) return MPIT_ERR_INVALID;
  uint64_t id = 0;
  std::memcpy(&id, handle, sizeof id);
  const int code = free(id);
  if (code == MPIT_SUCCESS) std::memcpy(handle, &null, sizeof null);
  return code;
}

}  // namespace mpit::api
