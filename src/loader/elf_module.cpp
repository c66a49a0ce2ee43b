#include "loader/elf_module.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace mpit::loader {
namespace {

/// The header of a DT_GNU_HASH table.
enum GnuHashField : uint8_t { bucket_count, first_hashed_symbol, bloom_size, header_size = 4 };

uint32_t compute_gnu_hash(const char *name) {
  uint32_t hash = 5381;
  for (; *name; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
  return hash;
}

}  // namespace

ElfModule::ElfModule(const support::Module &module) : support::Module(module) {
  for (const ElfW(Phdr) &segment : segments) {
    if (segment.p_type != PT_DYNAMIC) continue;
    dynamic_ = reinterpret_cast<const ElfW(Dyn) *>(load_bias + segment.p_vaddr);
  }
  const auto get_value = [&](ElfW(Sxword) tag) -> uintptr_t {
    for (const ElfW(Dyn) *entry = dynamic_; entry && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  };
  // The dynamic linker relocates these entries, unless the section is read-only, as the vDSO's is.
  const auto get_address = [&](ElfW(Sxword) tag) {
    const uintptr_t value = get_value(tag);
    return reinterpret_cast<const void *>(value && value < load_bias ? value + load_bias : value);
  };
  const auto get_relocations = [&](ElfW(Sxword) tag, ElfW(Sxword) size_tag) {
    return std::span{static_cast<const ElfW(Rela) *>(get_address(tag)),
                     get_value(size_tag) / sizeof(ElfW(Rela))};
  };
  symbols_ = static_cast<const ElfW(Sym) *>(get_address(DT_SYMTAB));
  strings_ = static_cast<const char *>(get_address(DT_STRTAB));
  gnu_hash_ = static_cast<const uint32_t *>(get_address(DT_GNU_HASH));
  sysv_hash_ = static_cast<const uint32_t *>(get_address(DT_HASH));
  if (const uintptr_t offset = get_value(DT_SONAME)) soname_ = strings_ + offset;
  data_relocations_ = get_relocations(DT_RELA, DT_RELASZ).subspan(get_value(DT_RELACOUNT));
  call_relocations_ = get_relocations(DT_JMPREL, DT_PLTRELSZ);
}

void *ElfModule::match_symbol(uint32_t index, const char *symbol_name) const {
  const ElfW(Sym) &symbol = symbols_[index];
  const bool matches = symbol.st_shndx != SHN_UNDEF &&
                       ELF64_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC &&
                       std::strcmp(strings_ + symbol.st_name, symbol_name) == 0;
  return matches ? reinterpret_cast<void *>(load_bias + symbol.st_value) : nullptr;
}

void *ElfModule::find_symbol(const char *symbol_name) const {
  if (!gnu_hash_) {
    for (uint32_t index = 1; sysv_hash_ && index < sysv_hash_[1]; ++index) {
      if (void *address = match_symbol(index, symbol_name)) return address;
    }
    return nullptr;
  }
  const uint32_t hash = compute_gnu_hash(symbol_name);
  const uint32_t *buckets =
      gnu_hash_ + header_size + gnu_hash_[bloom_size] * (sizeof(ElfW(Addr)) / sizeof(uint32_t));
  const uint32_t *chains = buckets + gnu_hash_[bucket_count];
  for (uint32_t index = buckets[hash % gnu_hash_[bucket_count]]; index != 0; ++index) {
    const uint32_t entry = chains[index - gnu_hash_[first_hashed_symbol]];
    void *address = (entry | 1) == (hash | 1) ? match_symbol(index, symbol_name) : nullptr;
    if (address || entry & 1) return address;
  }
  return nullptr;
}

bool ElfModule::uses_mpi() const {
  // A GNU hash table leaves out the undefined symbols, which come first. If it is empty, it does
  // not say how many there are.
  if (gnu_hash_ && gnu_hash_[first_hashed_symbol] > 1) {
    for (uint32_t index = 1; index < gnu_hash_[first_hashed_symbol]; ++index) {
      if (has_mpi_prefix(strings_ + symbols_[index].st_name)) return true;
    }
    return find_symbol("MPI_Init") != nullptr;
  }
  bool has_import = false;
  for_each_import([&](const Import &import) { has_import |= has_mpi_prefix(import.name); });
  return has_import;
}

bool ElfModule::has_name(const char *needed_name) const {
  const char *slash = std::strrchr(name, '/');
  return (soname_ && std::strcmp(soname_, needed_name) == 0) ||
         std::strcmp(name, needed_name) == 0 || (slash && std::strcmp(slash + 1, needed_name) == 0);
}

bool ElfModule::is_needed_by(const ElfModule &dependent) const {
  bool is_needed = false;
  dependent.for_each_needed([&](const char *needed_name) { is_needed |= has_name(needed_name); });
  return is_needed;
}

void ElfModule::write_slot(void **slot, void *address) const {
  const auto slot_address = reinterpret_cast<uintptr_t>(slot);
  const ElfW(Phdr) *segment = find_segment(slot_address);
  if (!segment || !(segment->p_flags & PF_W)) return;

  // Only the pages that end within the RELRO segment are protected.
  const uintptr_t page_size = getpagesize();
  const uintptr_t page = slot_address & ~(page_size - 1);
  const bool is_protected = find_segment(page + page_size - 1, PT_GNU_RELRO) != nullptr;
  const auto protect = [&](int protection) {
    return !is_protected || mprotect(reinterpret_cast<void *>(page), page_size, protection) == 0;
  };
  if (!protect(PROT_READ | PROT_WRITE)) return;
  __atomic_store_n(slot, address, __ATOMIC_RELEASE);
  protect(PROT_READ);
}

}  // namespace mpit::loader
