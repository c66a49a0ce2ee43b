/* Prints a line for each control variable of the process that is an enumeration or a string:
 *   enum NAME VALUE ITEM=NUMBER...      string NAME TEXT
 * With the arguments NAME NUMBER it instead writes that variable, broadcasts, and prints whether
 * the write was accepted and what the last rank received. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void print_variable(int index) {
  static char text[1 << 16];
  char name[256];
  int length = sizeof name, bind, count, value, items;
  MPI_Datatype type;
  MPI_T_enum enumeration;
  MPI_T_cvar_handle handle;
  MPI_T_cvar_get_info(index, name, &length, NULL, &type, &enumeration, NULL, NULL, &bind, NULL);
  if (bind != MPI_T_BIND_NO_OBJECT || MPI_T_cvar_handle_alloc(index, NULL, &handle, &count)) return;
  if (type == MPI_CHAR && !MPI_T_cvar_read(handle, text))
    printf("string %s %.*s\n", name, count - 1, text);
  if (enumeration == MPI_T_ENUM_NULL || MPI_T_cvar_read(handle, &value)) return;
  printf("enum %s %d", name, value);
  MPI_T_enum_get_info(enumeration, &items, NULL, NULL);
  for (int item = 0; item < items; item++) {
    length = sizeof name;
    MPI_T_enum_get_item(enumeration, item, &value, name, &length);
    printf(" %s=%d", name, value);
  }
  printf("\n");
}

static void write_and_broadcast(const char *name, int value) {
  int index, count, rank, size;
  MPI_T_cvar_handle handle;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (MPI_T_cvar_get_index(name, &index) || MPI_T_cvar_handle_alloc(index, NULL, &handle, &count))
    MPI_Abort(MPI_COMM_WORLD, 1);
  const int code = MPI_T_cvar_write(handle, &value);
  int message = rank == 0 ? 42 : 0;
  MPI_Bcast(&message, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == size - 1) printf("%s %d\n", code ? "rejected" : "accepted", message);
  MPI_Finalize();
}

int main(int argc, char **argv) {
  int provided, num = 0;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
  if (argc == 3)
    write_and_broadcast(argv[1], atoi(argv[2]));
  else
    MPI_T_cvar_get_num(&num);
  for (int i = 0; i < num; i++) print_variable(i);
  return MPI_T_finalize();
}
