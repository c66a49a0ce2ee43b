/* Small MPI programs for the tests of `mpit run`, chosen by the first argument. */
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank, size;
static const char *program, *argument;

static void barriers(int count) {
  for (int i = 0; i < count; i++) MPI_Barrier(MPI_COMM_WORLD); /* the site of barriers */
}

/* Tells the test that the job has come this far, and waits for its answer. */
static void meet_the_test(void) {
  char go[4096];
  snprintf(go, sizeof go, "%s.go", argument);
  if (rank == 0) fclose(fopen(argument, "w"));
  while (access(go, F_OK) != 0) usleep(10000);
}

static void plain(void) {
  barriers(argument ? atoi(argument) : 3);
  if (rank == 0) printf("out\n"), fprintf(stderr, "err\n");
}

static void aborts(void) {
  barriers(3);
  if (rank == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  pause();
}

static void crashes(void) {
  const struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  barriers(3);
  sleep(2);
  signal(SIGSEGV, SIG_DFL);
  raise(SIGSEGV);
}

static void exits(void) {
  barriers(3);
  exit(5);
}

static void exit_now(int signal_number) { exit(signal_number); }

static void is_interrupted(void) {
  signal(SIGALRM, exit_now);
  ualarm(20000, 0);
  for (int level = 0;; level = !level) MPI_Pcontrol(level);
}

static void hangs(void) {
  int never;
  barriers(3);
  if (rank == 0) MPI_Recv(&never, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  pause();
}

static void meets(void) {
  barriers(3);
  meet_the_test();
  sleep(1);
  plain();
}

/* To the recorder a limit on file size is a full disk, but for a signal that would end the job. */
static void fills(void) {
  const struct rlimit tiny = {100, 100};
  plain(); /* first, as MPICH 5 makes files for its first collective */
  setrlimit(RLIMIT_FSIZE, &tiny);
  sleep(1);
}

static void phases(void) {
  barriers(1);
  MPI_Pcontrol(0);
  barriers(10);
  usleep(50000);
  MPI_Pcontrol(3);
  barriers(4);
  MPI_Pcontrol(1);
  barriers(2);
}

static void many_phases(void) {
  for (int level = 3; level < 1003; level++) MPI_Pcontrol(level), barriers(1);
}

static void forks(void) {
  barriers(3);
  for (int i = 0; i < 100; i++) {
    int status = -1;
    pid_t child = fork();
    if (child == 0) exit(9);
    waitpid(child, &status, 0);
    if (status != 9 << 8) MPI_Abort(MPI_COMM_WORLD, 1);
    usleep(3000);
  }
  /* This one outlives the job's last write, and must not undo it. */
  pid_t parent = getpid();
  if (fork() == 0) {
    while (getppid() == parent) usleep(1000);
    exit(0);
  }
  barriers(2);
}

static void churns(void) {
  for (int i = 0, count = atoi(argument); i < count; i++) {
    char name[32];
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    snprintf(name, sizeof name, "step %d", i);
    MPI_Comm_set_name(comm, name);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
  }
}

static void *churn_on(void *parent) {
  for (int i = 0; i < 300; i++) {
    MPI_Comm comm;
    MPI_Comm_dup(*(MPI_Comm *)parent, &comm);
    MPI_Pcontrol(1 + i % 3);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
    usleep(1000);
  }
  return NULL;
}

static void threads(void) {
  MPI_Comm parents[2];
  pthread_t others[2];
  for (int i = 0; i < 2; i++) MPI_Comm_dup(MPI_COMM_SELF, &parents[i]);
  for (int i = 0; i < 2; i++) pthread_create(&others[i], NULL, churn_on, &parents[i]);
  for (int i = 0; i < 2; i++) pthread_join(others[i], NULL);
  for (int i = 0; i < 2; i++) MPI_Comm_free(&parents[i]);
}

static void communicators(void) {
  MPI_Comm reversed, leaked;
  MPI_Request request;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Comm_idup(MPI_COMM_WORLD, &leaked, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_set_name(reversed, "a \"name\"\n\xff");
  MPI_Comm_set_name(leaked, "leaked");
  MPI_Bcast(&size, 1, MPI_INT, 0, reversed);
  MPI_Comm_free(&reversed);
}

static MPI_Comm named(const char *name) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_name(comm, name);
  return comm;
}

/* Each broadcast has a bit of its own in the sum of bytes. */
static void pauses(void) {
  char bytes[64] = "";
  MPI_Comm early = named("freed in a pause");
  MPI_Bcast(bytes, 1, MPI_CHAR, 0, early);
  MPI_Pcontrol(0);
  MPI_Comm late = named("made in a pause");
  MPI_Bcast(bytes, 2, MPI_CHAR, 0, early);
  MPI_Bcast(bytes, 4, MPI_CHAR, 0, late);
  MPI_Comm_free(&early);
  MPI_Pcontrol(1);
  MPI_Bcast(bytes, 8, MPI_CHAR, 0, late);
  MPI_Pcontrol(3);
  MPI_Bcast(bytes, 16, MPI_CHAR, 0, late);
  MPI_Pcontrol(0);
  MPI_Bcast(bytes, 32, MPI_CHAR, 0, late);
}

static void thread_level(void) {
  int level;
  MPI_Query_thread(&level);
  puts(level == MPI_THREAD_SERIALIZED ? "serialized" : "other");
}

static void reduces(void) {
  static double numbers[1 << 17];
  for (int i = 0; i < atoi(argument); i++) {
    MPI_Allreduce(MPI_IN_PLACE, numbers, 1 << 17, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
}

static void reloads(void) {
  for (int keys = 5; keys > 2; keys--) {
    void *plugin = dlopen(argument, RTLD_NOW);
    int (*look_up)(int) = (int (*)(int))dlsym(plugin, "cache_look_up");
    for (int key = 1; key <= keys; key++) look_up(key);
    dlclose(plugin);
  }
}

static void sleeps(void) { usleep(1000 * atoi(argument)); }

static void spawns(void) {
  MPI_Comm other;
  char *arguments[] = {"spawns", NULL};
  MPI_Comm_get_parent(&other);
  barriers(other == MPI_COMM_NULL ? 1 : 4);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (other == MPI_COMM_NULL &&
      MPI_Comm_spawn(program, arguments, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                     MPI_ERRCODES_IGNORE) != MPI_SUCCESS) {
    exit(77);
  }
  MPI_Comm_disconnect(&other);
}

#if MPI_VERSION >= 4
static int sessions(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  return MPI_Session_finalize(&session);
}
#else
static int sessions(void) { return 77; }
#endif

#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  if (strcmp(argv[1], "sessions") == 0) return sessions();
  int provided;
  if (strcmp(argv[1], "threads") == 0) {
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  } else {
    MPI_Init(&argc, &argv);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  program = argv[0];
  argument = argv[2];
  SCENARIO(plain);
  SCENARIO(aborts);
  SCENARIO(crashes);
  SCENARIO(exits);
  SCENARIO(is_interrupted);
  SCENARIO(hangs);
  SCENARIO(meets);
  SCENARIO(fills);
  SCENARIO(phases);
  SCENARIO(many_phases);
  SCENARIO(forks);
  SCENARIO(churns);
  SCENARIO(threads);
  SCENARIO(communicators);
  SCENARIO(pauses);
  SCENARIO(thread_level);
  SCENARIO(reduces);
  SCENARIO(reloads);
  SCENARIO(sleeps);
  SCENARIO(spawns);
  return MPI_Finalize();
}
