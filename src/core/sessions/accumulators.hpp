// The state of a handle on a performance variable: one subclass for each Behaviour.
#pragma once

#include "core/sessions/binding.hpp"

namespace mpit::core {

/// The base class returns the variable's current value. After an owner has shut down, operations
/// use the final value. The caller has checked that the variable allows the operation.
class Accumulator : public Binding {
 public:
  Accumulator(const Storage &storage, ToolApi api);

  virtual int read(void *buffer);

  /// Starts or stops. A continuous variable is started once, at allocation.
  virtual int set_running(bool running);

  /// Sets the value to `written`, or resets it if that is null. Stores the previous value at `old`,
  /// unless that is null.
  virtual int replace(const void *written, void *old);

 protected:
  /// Runs `action(Elements)` on the current elements, or on the final ones.
  template <class Action>
  int with_elements(Action &&action) {
    return with_storage([&](const Storage &storage) { return storage.with_elements(action); },
                        [&] {
                          const int code = final_status_.load(acquire);
                          return code ? code : action(Elements(variable(), final_.data()));
                        });
  }

  /// Reads the first element.
  [[gnu::flatten]] int sample(Word &value) {
    return with_elements([&](const Elements &now) -> int {
      value = now(0);
      return MPIT_SUCCESS;
    });
  }

  /// Updates the provider's count of started handles.
  void update_demand(bool running);

  void on_detach(bool is_owner_shutdown) override;

  const Variable &variable() const { return storage_.variable; }
  Converter converter() const { return {variable(), api_}; }

  const ToolApi api_;

 private:
  void save_final_value();

  Block final_;
  std::atomic<int> final_status_{MPIT_SUCCESS};
  std::atomic<int> demand_added_{0};
};

/// Throws std::bad_alloc. The caller attaches the result.
std::shared_ptr<Accumulator> make_accumulator(const Storage &storage, ToolApi api);

}  // namespace mpit::core
