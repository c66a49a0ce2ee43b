/* The MPICH ABI: its mpi.h, and what a header older than the library lacks. The adapter is not
 * linked with the library, so the library's variables are looked up when it is bound. */
#pragma once

#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include "mpich_handles.h"

#ifndef MPI_SESSION_NULL
typedef int MPI_Session;
#define MPI_SESSION_NULL ((MPI_Session)0x38000000)
#endif

/* Calls MPIT_VARIABLE(name) for each variable; mpit_address_name is then its address. */
#define MPIT_LIBRARY_VARIABLES MPIT_VARIABLE(MPI_T_PVAR_ALL_HANDLES)
#define MPI_T_PVAR_ALL_HANDLES (*(MPI_T_pvar_handle *)mpit_address_MPI_T_PVAR_ALL_HANDLES)
