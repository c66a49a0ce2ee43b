#include "measurement/objects/communicator.hpp"

#include <unordered_set>

namespace mpit::measurement {
namespace {

std::unordered_set<uint64_t> &get_reserved_identities() {
  static auto &identities = *new std::unordered_set<uint64_t>;
  return identities;
}

}  // namespace

void Communicator::describe(int own_rank, const Members &local, const Members &remote) {
  rank.set(own_rank);
  size.set(local.size());
  remote_size.set(remote.size());
  members = local;
  peers = is_inter() ? remote : local;
  is_described = true;
}

void Communicator::describe_as(const Communicator &original) {
  describe(original.rank.value, original.members, original.is_inter() ? original.peers : Members{});
}

uint64_t Communicator::count_constructor_call() {
  return combine_hash(identity.value, ++constructor_call_count_);
}

void Communicator::set_identity(uint64_t seed) {
  // A sum, so that both groups of an intercommunicator get the same.
  const uint64_t digest = members.get_digest() + (is_inter() ? peers.get_digest() : 0);
  identity.set(combine_hash(seed, digest) | 1);
}

void Communicator::reserve_identity(uint64_t seed) {
  for (uint64_t ordinal = 0; !has_reserved_identity_; ++ordinal) {
    set_identity(combine_hash(seed, ordinal));
    has_reserved_identity_ = get_reserved_identities().insert(identity.value).second;
  }
}

void Communicator::release_identity() {
  if (std::exchange(has_reserved_identity_, false)) get_reserved_identities().erase(identity.value);
}

void Communicator::set_name(std::string_view text) {
  text = text.substr(0, std::size(name) - 1);
  for (size_t i = 0; i < std::size(name); ++i) name[i].set(i < text.size() ? text[i] : '\0');
}

}  // namespace mpit::measurement
