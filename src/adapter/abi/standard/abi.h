/* The standard ABI has no variables: all of its handles are constants. */
#pragma once

#include <mpi.h>

#include "standard_handles.h"

#ifdef __cplusplus
extern "C" {
#endif
#include "functions/tool_prototypes.inc"
#ifdef __cplusplus
}
#endif

#define MPIT_LIBRARY_VARIABLES

/* The predefined handles that mpi.h does not name. */
#define MPIT_PREDEFINED_RANGES \
  MPIT_PREDEFINED_RANGE(Operator, 0x21, 0x3f) MPIT_PREDEFINED_RANGE(Datatype, 0x201, 0x2ff)
