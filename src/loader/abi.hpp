// Identifies the ABI of an MPI library by what it exports, whatever its file is called.
#pragma once

#include "loader/elf_module.hpp"

namespace mpit::loader {

/// The name of the adapter for `library`: "mpich", "openmpi" or "standard"; or null.
inline const char *identify_abi(const ElfModule &library) {
  if (!library.find_symbol("PMPI_Get_library_version")) return nullptr;
  if (library.find_symbol("MPIR_Dup_fn")) return "mpich";
  if (library.find_symbol("ompi_mpi_comm_world")) return "openmpi";

  // A library that is not built for the standard ABI reports -1.
  const auto get_version =
      reinterpret_cast<int (*)(int *, int *)>(library.find_symbol("PMPI_Abi_get_version"));
  int major = -1, minor = -1;
  return get_version && get_version(&major, &minor) == 0 && major == 1 ? "standard" : nullptr;
}

}  // namespace mpit::loader
