/* Lists every category with its variables.
 *   mpicc list.c $(pkg-config --cflags --libs mpit-mpi) */
#include <mpi.h>
#include <mpit.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT = 256 };

static void check(int code) {
  char text[TEXT];
  int length = TEXT;
  if (code == MPIT_SUCCESS) return;
  MPIT_Error_string(code, text, &length);
  fprintf(stderr, "list: %s\n", text);
  exit(EXIT_FAILURE);
}

static void print_member(int kind, int index) {
  char name[TEXT], about[TEXT];
  int name_len = TEXT, about_len = TEXT; /* longer text is truncated */
  if (kind == MPIT_KIND_CONTROLVAR) {
    check(MPIT_Controlvar_get_info(index, name, &name_len, NULL, NULL, NULL, about, &about_len,
                                   NULL, NULL));
    printf("  control %s: %s\n", name, about);
  } else if (kind == MPIT_KIND_PERFVAR) {
    check(MPIT_Perfvar_get_info(index, name, &name_len, NULL, NULL, NULL, NULL, about, &about_len,
                                NULL, NULL));
    printf("  performance %s: %s\n", name, about);
  } else {
    check(MPIT_Category_get_info(index, name, &name_len, about, &about_len, NULL, NULL, NULL));
    printf("  category %s: %s\n", name, about);
  }
}

static void print_category(int index) {
  char name[TEXT];
  int name_len = TEXT, controls, measures, categories;
  check(MPIT_Category_get_info(index, name, &name_len, NULL, NULL, &controls, &measures,
                               &categories));
  puts(name);

  const int members = controls + measures + categories;
  int *kinds = calloc((size_t)members + 1, sizeof *kinds);
  int *indices = calloc((size_t)members + 1, sizeof *indices);
  check(MPIT_Category_get_contents(index, members, kinds, indices));
  for (int i = 0; i < members; i++) print_member(kinds[i], indices[i]);
  free(kinds);
  free(indices);
}

int main(int argc, char **argv) {
  int categories;
  MPI_Init(&argc, &argv); /* optional: some variables appear only now */
  check(MPIT_Init());
  check(MPIT_Category_get_num(&categories));
  for (int i = 0; i < categories; i++) print_category(i);
  check(MPIT_Finalize());
  return MPI_Finalize();
}
