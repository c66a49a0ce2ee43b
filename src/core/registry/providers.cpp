#include "core/registry/providers.hpp"

#include "core/base/growing_array.hpp"
#include "core/base/slots.hpp"
#include "core/registry/names.hpp"

namespace mpit::core {

namespace {

struct RefreshHook {
  Provider *provider;
  void (*refresh)(void *);
  void *context;
};

struct InitHook {
  Provider &provider;
  int (*init)(void *);
  void *context;
  std::atomic<bool> has_succeeded{false};
};

constexpr uint64_t first_provider_id = uint64_t{provider_tag} << tag_shift | 0x6d706974'0000;
constexpr int max_messages = 16;

constinit GrowingArray<Provider *> providers;
constinit GrowingArray<RefreshHook> refresh_hooks;
constinit GrowingArray<InitHook *> init_hooks;

/// Returns what `hook()` returns. Skips it if `provider` has retired, or is itself the caller.
template <class Hook>
int run_hook(Provider &provider, Hook hook) {
  if (provider.readers.includes_this_thread()) return MPIT_SUCCESS;
  return provider.unless_retired(hook, MPIT_SUCCESS);
}

}  // namespace

void Provider::retire() {
  retired_.store(true, release);
  shut_down();
}

void Provider::record_error(int code, const char *subject, std::string_view reason) {
  const GlobalLock lock;
  if (error_ == MPIT_SUCCESS) error_ = code;
  if (error_count_ == max_messages) return;
  ++error_count_;
  translate_exceptions([&] {
    std::string lines = messages_.empty() ? "" : messages_.front() + '\n';
    if (subject && *subject) lines += qualify(name_, make_excerpt(subject)) + ": ";
    messages_.push_front(std::move(lines.append(reason)));
    return MPIT_SUCCESS;
  });
}

int Provider::error(const char **reason) const {
  const GlobalLock lock;
  if (reason && !messages_.empty())
    *reason = messages_.front().c_str();
  else if (reason)
    *reason = error_ == MPIT_SUCCESS ? "" : "out of memory";
  return error_;
}

void *Provider::allocate(size_t size) {
  require(size > 0, "mpit_provider_allocate: size must be greater than 0");
  const GlobalLock lock;
  return blocks_.emplace_front(size).data();
}

std::string Provider::get_environment_prefixes() const {
  const GlobalLock lock;
  return environment_prefixes_;
}

void Provider::set_environment_prefixes(std::string_view prefixes) {
  const GlobalLock lock;
  environment_prefixes_ = prefixes;
}

mpit_provider create_provider(const char *name) {
  mpit_provider handle = nullptr;
  translate_exceptions([&] {
    require(name, "the name is null");
    if (*name) make_full_name(name, "");
    auto provider = std::make_unique<Provider>(name);
    const GlobalLock lock;
    providers.reserve(1);
    handle = reinterpret_cast<mpit_provider>(first_provider_id + providers.size());
    providers.push(provider.release());
    return MPIT_SUCCESS;
  });
  return handle;
}

Provider *find_provider(mpit_provider handle) {
  const uint64_t index = reinterpret_cast<uint64_t>(handle) - first_provider_id;
  const auto all = providers.items();
  return index < all.size() ? all[index] : nullptr;
}

void add_refresh_hook(Provider &provider, void (*refresh)(void *), void *context) {
  require(refresh, "mpit_provider_on_refresh: refresh is null");
  const GlobalLock lock;
  refresh_hooks.reserve(1);
  refresh_hooks.push({&provider, refresh, context});
}

void add_init_hook(Provider &provider, int (*init)(void *), void *context) {
  require(init, "mpit_provider_on_init: init is null");
  const GlobalLock lock;
  init_hooks.reserve(1);
  init_hooks.push(new InitHook{provider, init, context});
}

void refresh_providers() {
  for (const RefreshHook &hook : refresh_hooks.items()) {
    run_hook(*hook.provider, [&] {
      invoke_callback(hook.refresh, hook.context);
      return MPIT_SUCCESS;
    });
  }
}

bool run_init_hooks() {
  return std::ranges::all_of(init_hooks.items(), [](InitHook *hook) {
    return hook->has_succeeded.load(acquire) || run_hook(hook->provider, [hook] {
                                                  const int code =
                                                      call_provider(hook->init, hook->context);
                                                  if (code == MPIT_SUCCESS)
                                                    hook->has_succeeded.store(true, release);
                                                  return code;
                                                }) == MPIT_SUCCESS;
  });
}

}  // namespace mpit::core
