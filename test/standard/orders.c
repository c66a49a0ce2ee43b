/* Initialises and finalizes MPI and the tool APIs in the order that its argument spells:
 *   M m  MPI_Init_thread (multiple), MPI_Finalize     T t  MPI_T_init_thread (single),
 * MPI_T_finalize D d  MPIT_Init, MPIT_Finalize                     b    20 barriers After each step
 * it lists everything, if it can, and checks the application's thread level. */
#include <mpit/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                               \
  do {                                                                 \
    if (!(condition)) {                                                \
      fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition); \
      exit(EXIT_FAILURE);                                              \
    }                                                                  \
  } while (0)
#define OK(call) CHECK((call) == MPI_SUCCESS)

/* Returns how many of the control variables are the MPI library's. */
static int list_everything(void) {
  static char value[1 << 16];
  char name[1024];
  int num, length, found, bind, varclass, count, hosts = 0;
  OK(MPI_T_cvar_get_num(&num));
  for (int i = 0; i < num; i++) {
    MPI_T_cvar_handle handle;
    length = sizeof name;
    OK(MPI_T_cvar_get_info(i, name, &length, NULL, NULL, NULL, NULL, NULL, &bind, NULL));
    OK(MPI_T_cvar_get_index(name, &found));
    CHECK(found == i);
    if (bind != MPI_T_BIND_NO_OBJECT) continue;
    OK(MPI_T_cvar_handle_alloc(i, NULL, &handle, &count));
    const int code = MPI_T_cvar_read(handle, value);
    /* Open MPI 5 itself cannot read these. */
    const int unreadable = strstr(name, "coll_ucc_print_") && code == MPI_T_ERR_INVALID;
    CHECK(code == MPI_SUCCESS || code == MPI_T_ERR_INVALID_INDEX || unreadable);
    OK(MPI_T_cvar_handle_free(&handle));
    hosts += name[4] != '.';
  }
  MPI_T_pvar_session session;
  OK(MPI_T_pvar_session_create(&session));
  OK(MPI_T_pvar_get_num(&num));
  for (int i = 0; i < num; i++) {
    MPI_T_pvar_handle handle;
    MPI_Comm world = MPI_COMM_WORLD;
    length = sizeof name;
    OK(MPI_T_pvar_get_info(i, name, &length, NULL, &varclass, NULL, NULL, NULL, NULL, &bind, NULL,
                           NULL, NULL));
    OK(MPI_T_pvar_get_index(name, varclass, &found));
    CHECK(found == i);
    if ((bind == MPI_T_BIND_NO_OBJECT || bind == MPI_T_BIND_MPI_COMM) &&
        MPI_T_pvar_handle_alloc(session, i, &world, &handle, &count) == MPI_SUCCESS)
      OK(MPI_T_pvar_read(session, handle, value));
  }
  OK(MPI_T_pvar_session_free(&session));
  MPI_Info info;
  OK(MPI_T_event_get_info(0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &info, NULL, NULL, NULL));
  if (info != MPI_INFO_NULL) OK(MPI_Info_free(&info));
  return hosts;
}

int main(int argc, char **argv) {
  int level = -1, tools = 0, provided, now;
  CHECK(argc == 2);
  for (const char *step = argv[1]; *step; step++) {
    if (*step == 'M') OK(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level));
    if (*step == 'm') OK(MPI_Finalize());
    if (*step == 'T') OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &provided));
    if (*step == 't') OK(MPI_T_finalize());
    if (*step == 'D') OK(MPIT_Init());
    if (*step == 'd') OK(MPIT_Finalize());
    for (int i = 0; *step == 'b' && i < 20; i++) OK(MPI_Barrier(MPI_COMM_WORLD));

    tools += (*step == 'T') - (*step == 't');
    if (*step == 'm') level = -1;
    if (tools)
      printf("%d\n", list_everything());
    else
      CHECK(MPI_T_cvar_get_num(&now) == MPI_T_ERR_NOT_INITIALIZED);
    if (level < 0) continue;
    OK(MPI_Query_thread(&now));
    CHECK(now == level && level == MPI_THREAD_MULTIPLE);
  }
  return 0;
}
