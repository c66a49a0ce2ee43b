#include "core/registry/catalog.hpp"

#include <bit>
#include <cstring>

#include "core/registry/providers.hpp"

namespace mpit::core {

namespace {

constexpr int max_entries = 1 << 24;

/// 32 bits. std::hash would take a third of the time of a look-up.
uint64_t hash(std::string_view name) {
  uint64_t sum = name.size();
  const auto mix = [&](uint64_t word) { sum = std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 29); };
  const auto word_at = [&](size_t at) {
    uint64_t word = 0;
    std::memcpy(&word, name.data() + at, sizeof word);
    return word;
  };
  if (name.size() < sizeof(uint64_t)) {
    for (const unsigned char c : name) mix(c);
  } else {
    const size_t last = name.size() - sizeof(uint64_t);
    for (size_t at = 0; at < last; at += sizeof(uint64_t)) mix(word_at(at));
    mix(word_at(last));
  }
  return sum * 0xd6e8feb86659fd93 >> 32;
}

}  // namespace

bool Entry::can_replace(const Entry *old) const {
  return old && old->provider->is_retired() && old->name == name && has_same_metadata(*old);
}

void Catalog::NameIndex::insert(uint64_t bucket) const {
  size_t index = bucket >> 32 & mask;
  while (buckets[index].load(relaxed)) index = (index + 1) & mask;
  buckets[index].store(bucket, release);
}

Entry *Catalog::find(std::string_view name) const {
  const NameIndex *names = names_.load(acquire);
  if (!names) return nullptr;
  const uint64_t name_hash = hash(name);
  for (size_t index = name_hash;; ++index) {
    const uint64_t bucket = names->buckets[index & names->mask].load(acquire);
    if (!bucket) return nullptr;
    if (bucket >> 32 != name_hash) continue;
    Entry *entry = at(static_cast<int>(bucket) - 1);
    if (entry->name == name) return entry;
  }
}

void Catalog::reserve(int more) {
  require(size() + more <= max_entries, "the limit of 16,777,216 entries of this kind is reached",
          MPIT_ERR_MEMORY);
  entries_.reserve(more);
  const NameIndex *old = names_.load(relaxed);
  const size_t needed = 2 * static_cast<size_t>(size() + more);
  if (needed <= (old ? old->mask + 1 : 0)) return;
  const size_t count = std::bit_ceil(needed);
  auto buckets = std::make_unique<std::atomic<uint64_t>[]>(count);
  const auto *grown = new NameIndex{count - 1, std::move(buckets), old};
  for (size_t index = 0; old && index <= old->mask; ++index)
    if (const uint64_t bucket = old->buckets[index].load(relaxed)) grown->insert(bucket);
  names_.store(grown, release);
}

int Catalog::replace(std::unique_ptr<Entry> entry) {
  const Entry *old = find(entry->name);
  entry->predecessor = old;
  entry->index = old->index;
  entry->parent_category = old->parent_category;
  entries_.replace(old->index, entry.release());
  return old->index;
}

void Catalog::add(std::unique_ptr<Entry> entry) {
  entry->index = size();
  const uint64_t bucket = hash(entry->name) << 32 | static_cast<uint32_t>(entry->index + 1);
  entries_.push(entry.release());
  names_.load(relaxed)->insert(bucket);
}

}  // namespace mpit::core
