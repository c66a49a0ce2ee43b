/* Info objects, which the standard's events need. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma weak MPI_Info_create = PMPI_Info_create
#pragma weak MPI_Info_free = PMPI_Info_free
#pragma weak MPI_Info_set = PMPI_Info_set
#pragma weak MPI_Info_get = PMPI_Info_get
#pragma weak MPI_Info_get_nkeys = PMPI_Info_get_nkeys
#pragma weak MPI_Info_get_nthkey = PMPI_Info_get_nthkey

enum { MAX_HINTS = 32 };

struct tinympi_info {
  int count;
  char keys[MAX_HINTS][MPI_MAX_INFO_KEY + 1];
  char values[MAX_HINTS][MPI_MAX_INFO_VAL + 1];
};

/* The index of a key, or of the next new one. */
static int find(MPI_Info info, const char *key) {
  int i = 0;
  while (i < info->count && strcmp(info->keys[i], key) != 0) i++;
  return i;
}

int PMPI_Info_create(MPI_Info *info) {
  *info = calloc(1, sizeof **info);
  return *info ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

int PMPI_Info_free(MPI_Info *info) {
  free(*info);
  *info = MPI_INFO_NULL;
  return MPI_SUCCESS;
}

int PMPI_Info_set(MPI_Info info, const char *key, const char *value) {
  if (strlen(key) > MPI_MAX_INFO_KEY || strlen(value) > MPI_MAX_INFO_VAL) return MPI_ERR_ARG;
  const int i = find(info, key);
  if (i == MAX_HINTS) return MPI_ERR_NO_MEM;
  if (i == info->count) info->count++;
  snprintf(info->keys[i], sizeof info->keys[i], "%s", key);
  snprintf(info->values[i], sizeof info->values[i], "%s", value);
  return MPI_SUCCESS;
}

int PMPI_Info_get(MPI_Info info, const char *key, int length, char *value, int *found) {
  const int i = find(info, key);
  *found = i < info->count;
  if (*found) snprintf(value, (size_t)length + 1, "%s", info->values[i]);
  return MPI_SUCCESS;
}

int PMPI_Info_get_nkeys(MPI_Info info, int *count) {
  *count = info->count;
  return MPI_SUCCESS;
}

int PMPI_Info_get_nthkey(MPI_Info info, int n, char *key) {
  if (n < 0 || n >= info->count) return MPI_ERR_ARG;
  memcpy(key, info->keys[n], strlen(info->keys[n]) + 1);
  return MPI_SUCCESS;
}
