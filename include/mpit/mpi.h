/* The parts of mpit's API that need mpi.h. The conventions of <mpit.h> hold. */
#ifndef MPIT_MPI_H
#define MPIT_MPI_H

#include <mpi.h>

#include "../mpit.h"

/* mpit has the standard's events also where the MPI library is older than they are. */
#if MPI_VERSION < 4
#include <mpit/mpi_t_events.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* MPIT_Get_resource, checked by the compiler, for each type of object that mpi.h has:
 *   int MPIT_MPI_Resource_communicator(const MPI_Comm *handle, MPIT_MPI_Resource *resource); */
#ifndef MPIT_RESOURCE_FUNCTION
#define MPIT_RESOURCE_FUNCTION(name, Handle, TYPE)                                 \
  int MPIT_MPI_Resource_##name(const Handle *handle, MPIT_MPI_Resource *resource); \
  int PMPIT_MPI_Resource_##name(const Handle *handle, MPIT_MPI_Resource *resource)
#endif

MPIT_RESOURCE_FUNCTION(communicator, MPI_Comm, COMMUNICATOR);
MPIT_RESOURCE_FUNCTION(datatype, MPI_Datatype, DATATYPE);
MPIT_RESOURCE_FUNCTION(info, MPI_Info, INFO);
#ifdef MPI_ERRHANDLER_NULL
MPIT_RESOURCE_FUNCTION(errorhandler, MPI_Errhandler, ERRORHANDLER);
#endif
#ifdef MPI_FILE_NULL
MPIT_RESOURCE_FUNCTION(file, MPI_File, FILE);
#endif
#ifdef MPI_GROUP_NULL
MPIT_RESOURCE_FUNCTION(group, MPI_Group, GROUP);
#endif
#ifdef MPI_OP_NULL
MPIT_RESOURCE_FUNCTION(operator, MPI_Op, OPERATOR);
#endif
#ifdef MPI_REQUEST_NULL
MPIT_RESOURCE_FUNCTION(request, MPI_Request, REQUEST);
#endif
#ifdef MPI_WIN_NULL
MPIT_RESOURCE_FUNCTION(window, MPI_Win, WINDOW);
#endif
#ifdef MPI_MESSAGE_NULL
MPIT_RESOURCE_FUNCTION(message, MPI_Message, MESSAGE);
#endif
#ifdef MPI_SESSION_NULL
MPIT_RESOURCE_FUNCTION(session, MPI_Session, SESSION);
#endif

#undef MPIT_RESOURCE_FUNCTION

#ifdef __cplusplus
}
#endif

#endif
