/* Communicators and message matching. Outside the section "The tools interface", each line that is
 * there for mpit's sake is marked. */
#include <mpi.h>
#include <mpit/events.h> /* mpit */
#include <stdlib.h>
#include <string.h>

struct comm {
  int has_handle;
  int users; /* the handle, and each request */
  struct tinympi_request *posted, *unexpected;
  MPIT_MPI_Resource id;         /* mpit */
  mpit_level unexpected_length; /* mpit */
};

struct tinympi_request {
  struct tinympi_request *next;
  struct comm *comm;
  void *data;
  size_t size;
  int tag, error, complete;
  int buffered; /* the library's copy of an eager message, whose data follows it */
};

enum { MAX_COMMS = 64 };
static struct comm comms[MAX_COMMS];
static int eager_limit = 1024;

static struct comm *find_comm(MPI_Comm handle) {
  return handle > 0 && handle < MAX_COMMS && comms[handle].has_handle ? &comms[handle] : NULL;
}

/* The tools interface */

static mpit_event matched;
struct match {
  int tag, unexpected;
  size_t bytes;
};

static MPIT_MPI_Resource resolve(void *context __attribute__((unused)), const void *handle,
                                 int type) {
  struct comm *comm = type == MPIT_BIND_MPI_COMMUNICATOR ? find_comm(*(MPI_Comm *)handle) : NULL;
  return comm ? comm->id : MPIT_MPI_RESOURCE_NULL;
}

__attribute__((constructor)) static void publish(void) {
  mpit_provider tiny = mpit_provider_create("tinympi");
  mpit_own_objects(tiny, resolve, NULL, NULL);
  MPIT_CONTROLVAR(tiny, "eager_limit", "The largest message that is buffered, in bytes",
                  MPIT_AT(eager_limit), .maximum = 1 << 20, .flags = MPIT_FROM_ENVIRONMENT);
  MPIT_LEVEL(tiny, "unexpected", "Messages that wait for a receive",
             MPIT_LEVEL_IN(COMMUNICATOR, struct comm, unexpected_length));
  mpit_event_create(tiny, &matched, "matched", MPIT_BIND_MPI_COMMUNICATOR,
                    "int tag, int unexpected, size_t bytes", "A message met its receive");
}

/* Communicators */

static int create_comm(MPI_Comm *handle) {
  for (MPI_Comm i = MPI_COMM_WORLD; i < MAX_COMMS; i++) {
    if (comms[i].users) continue;
    comms[i] = (struct comm){.has_handle = 1, .users = 1};
    *handle = i;
    mpit_object_create(MPIT_BIND_MPI_COMMUNICATOR, &comms[i], &comms[i].id); /* mpit */
    return MPI_SUCCESS;
  }
  return MPI_ERR_NO_MEM;
}

static void release(struct comm *comm) {
  if (--comm->users > 0) return;
  mpit_object_report(comm->id, MPIT_RESOURCE_DESTROYED); /* mpit */
  while (comm->unexpected) {
    struct tinympi_request *unreceived = comm->unexpected;
    comm->unexpected = unreceived->next;
    free(unreceived);
  }
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *copy) {
  return find_comm(comm) ? create_comm(copy) : MPI_ERR_COMM;
}

int MPI_Comm_free(MPI_Comm *handle) {
  struct comm *comm = find_comm(*handle);
  if (!comm) return MPI_ERR_COMM;
  comm->has_handle = 0;
  *handle = MPI_COMM_NULL;
  mpit_object_report(comm->id, MPIT_RESOURCE_FREED); /* mpit */
  release(comm);
  return MPI_SUCCESS;
}

int MPI_Init(int *argc __attribute__((unused)), char ***argv __attribute__((unused))) {
  MPI_Comm world;
  return create_comm(&world);
}

int MPI_Finalize(void) {
  MPI_Comm world = MPI_COMM_WORLD;
  mpit_report_finalize(); /* mpit */
  return MPI_Comm_free(&world);
}

/* Matching */

static void append(MPI_Request *queue, MPI_Request request) {
  while (*queue) queue = &(*queue)->next;
  *queue = request;
}

/* Removes the oldest entry that matches. */
static MPI_Request take(MPI_Request *queue, int tag) {
  while (*queue && (*queue)->tag != tag && (*queue)->tag != MPI_ANY_TAG && tag != MPI_ANY_TAG)
    queue = &(*queue)->next;
  MPI_Request found = *queue;
  if (found) *queue = found->next;
  return found;
}

static void deliver(MPI_Request send, MPI_Request receive, int unexpected) {
  const size_t bytes = send->size < receive->size ? send->size : receive->size;
  if (bytes) memcpy(receive->data, send->data, bytes);
  receive->tag = send->tag;
  receive->error = bytes < send->size ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
  send->complete = receive->complete = 1;
  MPIT_RAISE(matched, send->comm->id, MPI_RESTRICTED,       /* mpit */
             (struct match){send->tag, unexpected, bytes}); /* mpit */
  if (send->buffered) free(send);
}

static int start(const void *buf, int count, MPI_Datatype type, int tag, MPI_Comm handle,
                 MPI_Request *request) {
  struct comm *comm = find_comm(handle);
  if (!comm) return MPI_ERR_COMM;
  if (count < 0) return MPI_ERR_ARG;
  *request = malloc(sizeof **request);
  if (!*request) return MPI_ERR_NO_MEM;
  **request = (struct tinympi_request){
      .comm = comm, .data = (void *)buf, .size = (size_t)count * (type & 0xff), .tag = tag};
  comm->users++;
  return MPI_SUCCESS;
}

/* Completes a small send at once, and gives what is to wait for the receive in its place. */
static MPI_Request buffer_if_eager(MPI_Request send) {
  MPI_Request copy = send->size <= (size_t)eager_limit ? malloc(sizeof *copy + send->size) : NULL;
  if (!copy) return send;
  *copy = *send;
  copy->buffered = 1;
  copy->data = copy + 1;
  if (send->size) memcpy(copy->data, send->data, send->size);
  send->complete = 1;
  return copy;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm handle,
              MPI_Request *request) {
  if (dest != 0 || tag < 0) return MPI_ERR_ARG;
  const int error = start(buf, count, type, tag, handle, request);
  if (error) return error;
  struct comm *comm = (*request)->comm;
  MPI_Request receive = take(&comm->posted, tag);
  if (receive) {
    deliver(*request, receive, 0);
  } else {
    append(&comm->unexpected, buffer_if_eager(*request));
    mpit_level_add(&comm->unexpected_length, 1); /* mpit */
  }
  return MPI_SUCCESS;
}

int MPI_Irecv(void *buf, int count, MPI_Datatype type, int source, int tag, MPI_Comm handle,
              MPI_Request *request) {
  if (source != 0 && source != MPI_ANY_SOURCE) return MPI_ERR_ARG;
  const int error = start(buf, count, type, tag, handle, request);
  if (error) return error;
  struct comm *comm = (*request)->comm;
  MPI_Request send = take(&comm->unexpected, tag);
  if (send) {
    mpit_level_add(&comm->unexpected_length, -1); /* mpit */
    deliver(send, *request, 1);
  } else {
    append(&comm->posted, *request);
  }
  return MPI_SUCCESS;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  if (!*request) return MPI_SUCCESS;
  if (!(*request)->complete) return MPI_ERR_PENDING;
  const int error = (*request)->error;
  if (status) *status = (MPI_Status){0, (*request)->tag, error};
  release((*request)->comm);
  free(*request);
  *request = MPI_REQUEST_NULL;
  return error;
}
