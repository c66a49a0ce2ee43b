/* What a tool pays for each call, in ns, on one rank of any MPI library.
 * usage: tool mpit|library [thread]      whose variables to use, and whether from a second thread
 */
#include <pthread.h>
#include <string.h>

#include "measure.h"
#include "tool_api.h"

enum { MAX_VARIABLES = 8192, MANY_HANDLES = 1000 };

static int use_mpit;
static long long value[MAX_VARIABLES];

static int is_chosen(const Variable *variable) {
  return (strncmp(variable->name, "mpit.", strlen("mpit.")) == 0) == use_mpit;
}

static Variable cvars[MAX_VARIABLES];
static int cvar_indices[MAX_VARIABLES], cvar_count;

static int next_cvar(void) {
  static int position;
  if (++position == cvar_count) position = 0;
  return position;
}

static void measure_control_variables(void) {
  int total, index, integer = -1;
  CVAR(get_num)(&total);
  for (int i = 0; i < total && i < MAX_VARIABLES; i++) {
    Variable *cvar = &cvars[cvar_count];
    if (describe_cvar(i, cvar) || !is_chosen(cvar) || CVAR(get_index)(cvar->name, &index)) continue;
    if (integer < 0 && cvar->is_suitable) integer = i;
    cvar_indices[cvar_count++] = i;
  }
  require(integer >= 0, "finding a control variable");

  Variable described;
  CvarHandle handle;
  MEASURE("cvar_get_info", describe_cvar(cvar_indices[next_cvar()], &described));
  MEASURE("cvar_get_index", CVAR(get_index)(cvars[next_cvar()].name, &index));
  MEASURE("cvar_alloc_free", cvar_alloc(integer, &handle) || CVAR(handle_free)(&handle));
  cvar_alloc(integer, &handle);
  MEASURE("cvar_read", CVAR(read)(handle, value));
  CVAR(handle_free)(&handle);
}

static int find_first_counter(void) {
  int total;
  Variable pvar;
  PVAR(get_num)(&total);
  for (int i = 0; i < total; i++)
    if (!describe_pvar(i, &pvar) && pvar.is_suitable && is_chosen(&pvar)) return i;
  return -1;
}

static void measure_performance_variables(void) {
  Session session;
  PvarHandle handle;
  MEASURE("session_create_free", PVAR(session_create)(&session) || PVAR(session_free)(&session));
  const int counter = find_first_counter();
  if (counter < 0) return;

  PVAR(session_create)(&session);
  MEASURE("pvar_alloc_free",
          pvar_alloc(session, counter, &handle) || PVAR(handle_free)(session, &handle));
  pvar_alloc(session, counter, &handle);
  MEASURE("pvar_start_stop", PVAR(start)(session, handle) || PVAR(stop)(session, handle));
  PVAR(start)(session, handle);
  MEASURE("pvar_read", PVAR(read)(session, handle, value));
  for (int i = 1; i < MANY_HANDLES; i++) pvar_alloc(session, counter, &handle);
  MEASURE("start_stop_all_1000",
          PVAR(start)(session, ALL_HANDLES) || PVAR(stop)(session, ALL_HANDLES));
  PVAR(session_free)(&session);
}

static void *measure_calls(void *unused) {
  measure_control_variables();
  measure_performance_variables();
  return unused;
}

int main(int argc, char **argv) {
  require(argc == 2 || argc == 3, "usage: tool mpit|library [thread]");
  use_mpit = strcmp(argv[1], "mpit") == 0;
  const double start = now_ns();
  require(!tool_init(), "initialisation");
  print_figure("first_init", now_ns() - start);

  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  pthread_t thread;
  if (argc == 2)
    measure_calls(NULL);
  else
    require(!pthread_create(&thread, NULL, measure_calls, NULL) && !pthread_join(thread, NULL),
            "running a second thread");
  MPI_Finalize();
  return 0;
}
