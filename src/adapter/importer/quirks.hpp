// Works around what is wrong or unsafe in a library's MPI_T.
#pragma once

#include "adapter/importer/variables.hpp"

namespace mpit::adapter::importer {

/// The thread level to ask of the library's MPI_T.
int get_tool_thread_level();

/// Whether the library has the object of a valid handle: MPI_COMM_WORLD is a resource before
/// MPI_Init and after MPI_Finalize too. `bind` is its type.
bool has_object(int bind, const void *handle_ptr);

/// Whether MPI_Info_* may be called at present.
bool has_info_objects();

/// Saves the settings in the environment. Only the first call counts, as with the library.
void save_environment();

/// Keeps the memory behind the library's variables mapped. To be called once its MPI_T is
/// initialised.
void keep_components_loaded();

/// Each corrects what the library says of a variable, where that is wrong, unsafe or incomplete.
/// The control variable is one of the process.
void correct_controlvar(ImportedVariable &imported);
void correct_perfvar(ImportedVariable &imported);

}  // namespace mpit::adapter::importer
