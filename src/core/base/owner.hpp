// Lets a provider retire, or an object be destroyed, while tools hold handles on it.
#pragma once

#include <array>
#include <memory>

#include "core/base/global_lock.hpp"
#include "core/base/readers.hpp"

namespace mpit::core {

class Attachment;

/// A provider or an MPI object: memory and code with a limited lifetime.
class Owner {
 public:
  /// The threads that use the owner other than through an attachment.
  ReaderCount readers;

  /// Detaches all attachments and waits for the readers. The caller has already blocked new ones.
  void shut_down();

 private:
  friend class Attachment;
  struct Link {
    Attachment *attachment = nullptr;
    std::atomic<Link *> next{nullptr};
    std::atomic<Link *> *from = nullptr;
    Owner *owner = nullptr;
  };

  std::atomic<Link *> first_{nullptr};
};

/// Holds pointers into its owners, and is detached before either of them shuts down. It must be
/// detached before it is destroyed.
class Attachment : public std::enable_shared_from_this<Attachment> {
 public:
  virtual ~Attachment() = default;

  /// The caller holds a ReadGuard on both owners. `object` may be null.
  void attach(Owner &provider, Owner *object);

  /// Calls on_detach, unless another call already has.
  void detach(bool is_owner_shutdown);

 protected:
  /// Called once, outside the lock, while the owners are still valid.
  virtual void on_detach(bool is_owner_shutdown) = 0;

 private:
  std::array<Owner::Link, 2> links_;
};

}  // namespace mpit::core
