/* MPI's types and constants in the adapter's ABI. The MPI_T_* sources get it through -include. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MPIT_VARIABLE(name) __attribute__((visibility("hidden"))) extern void *mpit_address_##name;
MPIT_LIBRARY_VARIABLES
#undef MPIT_VARIABLE

#ifdef __cplusplus
}
#endif
