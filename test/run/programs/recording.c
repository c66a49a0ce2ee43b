/* MPI programs for the tests of the recorder's failure handling, selected by the first argument. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank;
static const char *argument;

static void call_barriers(int count) {
  for (int i = 0; i < count; i++) MPI_Barrier(MPI_COMM_WORLD);
}

static void wait_for_file(void) {
  while (access(argument, F_OK) != 0) usleep(10000);
}

static void raise_argument(int) { raise(atoi(argument)); }

/* Rank 0 gets a signal inside MPI_Pack, or aborts, while the others are in MPI_Sendrecv. */
static void fail_in_call(void) {
  int input = 0, output = 0, size, position = 0;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGSEGV, atoi(argument) == SIGSEGV ? SIG_DFL : raise_argument);
  usleep(100000); /* The first write is in progress when MPI_Init returns. */
  call_barriers(20);
  if (rank != 0) {
    MPI_Sendrecv(&input, 1, MPI_INT, 0, 0, &output, 1, MPI_INT, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size > 1) MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (atoi(argument) == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  MPI_Pack(&input, 1, MPI_INT, (void *)64, 64, &position, MPI_COMM_WORLD);
}

static void wait_between_barriers(void) {
  call_barriers(2);
  wait_for_file();
  call_barriers(3);
}

static void flush_repeatedly(void) {
  while (access(argument, F_OK) != 0) MPI_Pcontrol(2), usleep(10000);
}

/* Closing MPI's descriptors too rules out MPI_Finalize. */
static void reuse_descriptors(void) {
  closefrom(3);
  int descriptor = open("application-file", O_WRONLY | O_CREAT, 0666);
  for (int i = 0; i < 1100; i++) fcntl(descriptor, F_DUPFD, 0);
  wait_for_file();
  _exit(0);
}

static volatile sig_atomic_t child_signal_count;
static void count_signal(int) { child_signal_count++; }

static void print_children(void) {
  signal(SIGCHLD, count_signal);
  printf("%d ", wait(NULL) == -1 && errno == ECHILD);
  MPI_Finalize();
  usleep(100000);
  printf("%d\n", child_signal_count);
  exit(0);
}

static void limit_file_size(void) {
  call_barriers(1);
  sleep(1);
  struct rlimit limit = {atoi(argument), atoi(argument)};
  if (rank == 1) setrlimit(RLIMIT_FSIZE, &limit);
  for (int i = 0; i < 1000; i++) {
    MPI_Comm comm;
    char name[MPI_MAX_OBJECT_NAME];
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    snprintf(name, sizeof name, "%d makes the snapshot outgrow its slots in the file", i);
    if (rank == 1) MPI_Comm_set_name(comm, name);
    MPI_Comm_free(&comm);
  }
}

static int block_forever(MPI_Comm, int, void *, void *) {
  fclose(fopen(argument, "w"));
  while (true) pause();
}

/* MPICH deletes the attributes of MPI_COMM_WORLD after those of MPI_COMM_SELF. */
static void block_in_finalize(void) {
  int keyval;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, block_forever, &keyval, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, NULL);
}

static void queue_messages(void) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  for (int i = 0; i < 20 && rank == 0; i++) MPI_Send(&i, 1, MPI_INT, 1, 0, comm);
  MPI_Barrier(comm);
  usleep(100000);
  for (int i = 0, value; i < 20 && rank == 1; i++) {
    MPI_Recv(&value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
  }
  MPI_Comm_free(&comm);
}

static MPI_Info late_info = MPI_INFO_NULL;

static void free_one_info_late(void) {
  MPI_Info leaked_info;
  MPI_Info_create(&leaked_info);
  MPI_Info_create(&late_info);
}

static void finalize(void) {
  call_barriers(1);
  MPI_Finalize();
  if (late_info != MPI_INFO_NULL) MPI_Info_free(&late_info);
}

static bool finalizes_in_destructor;
[[gnu::destructor]] static void finalize_in_destructor(void) {
  if (finalizes_in_destructor) finalize();
}

#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char **argv) {
  argument = argv[2];
  const bool finalizes_at_exit = strcmp(argv[1], "finalize_at_exit") == 0;
  finalizes_in_destructor = strcmp(argv[1], "finalize_in_destructor") == 0;
  if (finalizes_at_exit) atexit(finalize);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  SCENARIO(fail_in_call);
  SCENARIO(wait_between_barriers);
  SCENARIO(flush_repeatedly);
  SCENARIO(reuse_descriptors);
  SCENARIO(print_children);
  SCENARIO(limit_file_size);
  SCENARIO(block_in_finalize);
  SCENARIO(queue_messages);
  SCENARIO(free_one_info_late);
  if (!finalizes_at_exit && !finalizes_in_destructor) finalize();
}
