// Identifies an MPI library by its version string, and lists where libraries differ. Needs no MPI.
#pragma once

#include <string>
#include <string_view>

namespace mpit::adapter {

struct LibraryVersion {
  std::string name;     ///< such as "MPICH" or "Open MPI"
  std::string version;  ///< such as "4.0.2"; empty if the string has none
  int major = 0;
};

/// Parses the result of MPI_Get_library_version.
LibraryVersion parse_library_version(std::string_view text);

/// Behaviour that the adapter must allow for. The defaults are those of MPICH and its derivatives.
struct Quirks {
  /// Whether its ABI is known to be the adapter's.
  bool is_supported = true;

  /// It reads its settings at the first MPI_T_init_thread or MPI_Init, and fails only there. The
  /// strings that its MPI_T shows are copies of the defaults.
  bool reads_settings_once = true;

  /// MPI_Finalize destroys its MPI_T for good, unless that is initialised.
  bool destroys_tools_at_finalize = true;

  /// While its MPI_T is initialised, MPI_Finalize leaves its components open, and their output is
  /// lost. It also unloads libraries whose variables it still lists.
  bool holds_components_for_tools = false;

  /// MPI_T_init_thread sets the application's thread level.
  bool shares_thread_level_with_tools = false;

  /// It has no info objects outside MPI_Init and MPI_Finalize.
  bool needs_init_for_info = false;

  /// It gives a status for MPI_Isendrecv also where the send is a message.
  bool has_isendrecv_status = false;

  /// MPI_Group_translate_ranks searches linearly for each rank.
  bool has_linear_rank_search = false;
};

Quirks get_quirks(const LibraryVersion &library);

}  // namespace mpit::adapter
