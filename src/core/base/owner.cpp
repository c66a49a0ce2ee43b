#include "core/base/owner.hpp"

#include <optional>

namespace mpit::core {

void Owner::shut_down() {
  // A reader may still add an attachment, so wait for the readers first.
  readers.wait();
  while (first_.load(acquire)) {
    std::shared_ptr<Attachment> attachment;
    {
      const GlobalLock lock;
      if (const Link *link = first_.load(relaxed))
        attachment = link->attachment->shared_from_this();
    }
    if (attachment) attachment->detach(true);
  }
  // Another thread may still be in on_detach.
  readers.wait();
}

void Attachment::attach(Owner &provider, Owner *object) {
  const GlobalLock lock;
  links_[0].owner = &provider;
  links_[1].owner = object;
  for (auto &link : links_) {
    if (!link.owner) continue;
    auto *next = link.owner->first_.load(relaxed);
    link.attachment = this;
    link.next.store(next, relaxed);
    link.from = &link.owner->first_;
    if (next) next->from = &link.next;
    link.from->store(&link, release);
  }
}

void Attachment::detach(bool is_owner_shutdown) {
  std::optional<ReadGuard> provider;
  std::optional<ReadGuard> object;
  {
    const GlobalLock lock;
    if (!links_[0].owner) return;
    provider.emplace(links_[0].owner->readers);
    if (links_[1].owner) object.emplace(links_[1].owner->readers);
    for (auto &link : links_) {
      if (!link.owner) continue;
      auto *next = link.next.load(relaxed);
      link.from->store(next, release);
      if (next) next->from = link.from;
      link.owner = nullptr;
    }
  }
  on_detach(is_owner_shutdown);
}

}  // namespace mpit::core
