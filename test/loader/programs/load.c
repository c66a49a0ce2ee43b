/* Runs the main() of each library that is named, as an interpreter would load its MPI module. */
#include <dlfcn.h>

#ifndef FLAG
#define FLAG RTLD_LOCAL
#endif

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_LAZY | FLAG);
    int (*library_main)(int, char **) = library ? dlsym(library, "main") : 0;
    if (!library_main || library_main(1, argv + i) != 0) return 2;
  }
  return 0;
}
