#include "core/sessions/binding.hpp"

namespace mpit::core {

void Binding::attach_to(const ObjectGuard &object) {
  static constinit Owner process;  // never shuts down
  const Variable &variable = storage_.variable;
  attach(variable.permanent ? process : *variable.provider, object.owner());
}

void Binding::drain_readers(bool is_owner_shutdown) {
  is_closed_.store(true, release);
  // Readers come through the handle, and the thread that frees it has waited for its users.
  if (is_owner_shutdown) readers_.wait();
}

void Binding::on_detach(bool is_owner_shutdown) {
  drain_readers(is_owner_shutdown);
  storage_.close();
}

Binding *DeferredBindings::prepend(std::shared_ptr<Binding> binding, Binding *rest) {
  Binding *first = binding.get();
  first->next_deferred_ = rest;
  first->self_ = std::move(binding);
  return first;
}

Binding *DeferredBindings::take_from(Handle &handle, Binding *rest) {
  handle.binding.store(nullptr, release);
  handle.owned_binding->handle_users_ = &handle.users;
  return prepend(std::move(handle.owned_binding), rest);
}

void DeferredBindings::destroy_all(Binding *first) {
  while (first) {
    const auto binding = std::move(first->self_);
    first = binding->next_deferred_;
    // Copying the shared_ptr takes two atomic instructions.
    if (ReaderCount *users = binding->handle_users_)
      users->wait(users->includes_this_thread() ? binding : nullptr);
    binding->detach(false);
  }
}

}  // namespace mpit::core
