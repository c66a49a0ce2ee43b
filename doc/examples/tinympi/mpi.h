/* tinympi: a small MPI library for one process and one thread, which sends messages to itself. */
#ifndef TINYMPI_H
#define TINYMPI_H

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 5
#define MPI_SUBVERSION 0

typedef long MPI_Aint;
typedef long long MPI_Count;
typedef int MPI_Comm;
typedef int MPI_Datatype;
typedef struct tinympi_info *MPI_Info;
typedef struct tinympi_request *MPI_Request;
typedef struct {
  int MPI_SOURCE, MPI_TAG, MPI_ERROR;
} MPI_Status;

enum {
  MPI_SUCCESS,
  MPI_ERR_ARG,
  MPI_ERR_COMM,
  MPI_ERR_NO_MEM,
  MPI_ERR_PENDING,
  MPI_ERR_TRUNCATE,
  MPI_ERR_LASTCODE = 100
};
enum { MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE };

#define MPI_COMM_NULL 0
#define MPI_COMM_WORLD 1
#define MPI_INFO_NULL ((MPI_Info)0)
#define MPI_REQUEST_NULL ((MPI_Request)0)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_MAX_INFO_KEY 63
#define MPI_MAX_INFO_VAL 255

/* The low byte of a datatype is its size. */
#define MPI_DATATYPE_NULL 0
#define MPI_CHAR 0x101
#define MPI_INT 0x204
#define MPI_UNSIGNED 0x304
#define MPI_UNSIGNED_LONG 0x408
#define MPI_UNSIGNED_LONG_LONG 0x508
#define MPI_COUNT 0x608
#define MPI_DOUBLE 0x708

int MPI_Init(int *argc, char ***argv);
int MPI_Finalize(void);
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *copy);
int MPI_Comm_free(MPI_Comm *comm);

int MPI_Isend(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
              MPI_Request *request);
int MPI_Irecv(void *buf, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request);
/* Nobody else could complete a request, so where another library would hang this one gives
 * MPI_ERR_PENDING. */
int MPI_Wait(MPI_Request *request, MPI_Status *status);

#define TINYMPI_PROFILED(name, ...) \
  int MPI_##name(__VA_ARGS__);      \
  int PMPI_##name(__VA_ARGS__)

TINYMPI_PROFILED(Info_create, MPI_Info *info);
TINYMPI_PROFILED(Info_free, MPI_Info *info);
TINYMPI_PROFILED(Info_set, MPI_Info info, const char *key, const char *value);
TINYMPI_PROFILED(Info_get, MPI_Info info, const char *key, int length, char *value, int *found);
TINYMPI_PROFILED(Info_get_nkeys, MPI_Info info, int *count);
TINYMPI_PROFILED(Info_get_nthkey, MPI_Info info, int n, char *key);

#ifdef __cplusplus
}
#endif

#include <mpit/mpi_t.h> /* mpit */

#endif
