// The libraries that publish variables and events.
#pragma once

#include <mpit/provider.h>

#include <forward_list>
#include <string>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/base/memory.hpp"
#include "core/base/owner.hpp"

namespace mpit::core {

/// Never destroyed.
class Provider : public Owner {
 public:
  explicit Provider(std::string_view name) : name_(name) {}

  /// Empty if its names have no prefix.
  const std::string &name() const { return name_; }

  bool is_retired() const { return retired_.load(acquire); }

  /// Blocks new readers, and returns once nothing uses the provider's memory or code.
  void retire();

  /// Runs `action`, which may use the provider's memory and code, unless the provider has retired.
  template <class Action>
  int unless_retired(Action &&action, int code_if_retired = MPIT_ERR_INVALIDVAR) {
    if (is_retired()) return code_if_retired;
    const ReadGuard guard(readers);
    return is_retired() ? code_if_retired : action();
  }

  /// Records an error about `subject`, a relative name or null.
  void record_error(int code, const char *subject, std::string_view reason);

  /// Returns the first recorded code, and the messages.
  int error(const char **reason) const;

  /// Zeroed memory that is never freed.
  void *allocate(size_t size);

  /// The argument of mpit_provider_set_environment_prefixes, or "". Both throw std::bad_alloc.
  std::string get_environment_prefixes() const;
  void set_environment_prefixes(std::string_view prefixes);

 private:
  const std::string name_;
  std::atomic<bool> retired_{false};
  int error_ = MPIT_SUCCESS;
  int error_count_ = 0;
  std::forward_list<std::string>
      messages_;  // each holds all lines so far; callers may still use old ones
  std::forward_list<Block> blocks_;
  std::string environment_prefixes_;
};

/// Returns null if `name` is invalid or an allocation fails.
mpit_provider create_provider(const char *name);

/// Returns null unless `handle` came from create_provider.
Provider *find_provider(mpit_provider handle);

void add_refresh_hook(Provider &provider, void (*refresh)(void *), void *context);
void add_init_hook(Provider &provider, int (*init)(void *), void *context);

/// Lets the providers that publish lazily do so.
void refresh_providers();

/// Runs the initialisation hooks that have not succeeded yet. Returns false if one fails.
bool run_init_hooks();

}  // namespace mpit::core
