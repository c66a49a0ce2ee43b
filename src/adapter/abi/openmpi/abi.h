/* The Open MPI ABI: its mpi.h, and what a header older than the library lacks. The adapter is not
 * linked with the library, so the predefined handles are looked up when it is bound. */
#pragma once

#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include "openmpi_handles.h"

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, name) ((type)mpit_address_##name)

/* Calls MPIT_VARIABLE(name) for each variable; mpit_address_name is then its address. */
#ifdef MPI_SESSION_NULL
#define MPIT_LIBRARY_VARIABLES MPIT_HANDLE_VARIABLES
#else
typedef struct ompi_instance_t *MPI_Session;
#define MPI_SESSION_NULL OMPI_PREDEFINED_GLOBAL(MPI_Session, ompi_mpi_instance_null)
#define MPIT_LIBRARY_VARIABLES MPIT_HANDLE_VARIABLES MPIT_VARIABLE(ompi_mpi_instance_null)
#endif
