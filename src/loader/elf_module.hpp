// Reads a loaded module's dynamic section. Unlike dlopen and dlsym, this runs no constructor.
#pragma once

#include "support/modules.hpp"

namespace mpit::loader {

/// A reference to a symbol, and the word in which the dynamic linker stores its address.
struct Import {
  const char *name;
  void **slot;
  bool is_defined_here;
  bool is_weak;
};

class ElfModule : public support::Module {
 public:
  constexpr ElfModule() : support::Module{} {}
  explicit ElfModule(const support::Module &module);

  bool operator==(const ElfModule &other) const { return segments.data() == other.segments.data(); }

  /// The address of a function or variable that the module exports, or null.
  void *find_symbol(const char *symbol_name) const;

  /// Whether it defines MPI_Init, or refers to any symbol whose name begins with MPI or PMPI.
  bool uses_mpi() const;

  /// Whether a DT_NEEDED entry of `dependent` names this module.
  bool is_needed_by(const ElfModule &dependent) const;

  /// Whether the DT_NEEDED entry `needed_name` names this module.
  bool has_name(const char *needed_name) const;

  /// Calls `visit(name)` for each DT_NEEDED entry.
  void for_each_needed(auto visit) const {
    for (const ElfW(Dyn) *entry = dynamic_; entry && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_NEEDED) visit(strings_ + entry->d_un.d_val);
    }
  }

  /// Calls `visit(Import)` for each relocation against a symbol.
  void for_each_import(auto visit) const {
    for (const auto &relocations : {data_relocations_, call_relocations_}) {
      for (const ElfW(Rela) &relocation : relocations) {
        if (ELF64_R_SYM(relocation.r_info) == 0) continue;
        const ElfW(Sym) &symbol = symbols_[ELF64_R_SYM(relocation.r_info)];
        visit(Import{strings_ + symbol.st_name,
                     reinterpret_cast<void **>(load_bias + relocation.r_offset),
                     symbol.st_shndx != SHN_UNDEF, ELF64_ST_BIND(symbol.st_info) == STB_WEAK});
      }
    }
  }

  /// Stores `address` in an import's slot, also in a RELRO segment. The module must be relocated.
  void write_slot(void **slot, void *address) const;

 private:
  void *match_symbol(uint32_t index, const char *symbol_name) const;

  const ElfW(Dyn) *dynamic_ = nullptr;
  const ElfW(Sym) *symbols_ = nullptr;
  const char *strings_ = nullptr;
  const char *soname_ = nullptr;
  const uint32_t *gnu_hash_ = nullptr, *sysv_hash_ = nullptr;
  std::span<const ElfW(Rela)> data_relocations_, call_relocations_;
};

/// Whether a symbol's name begins with MPI or PMPI. It calls no library function.
inline bool has_mpi_prefix(const char *name) {
  if (name[0] == 'P') ++name;
  return name[0] == 'M' && name[1] == 'P' && name[2] == 'I';
}

}  // namespace mpit::loader
