/* A serial program that looks for MPI. */
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) int MPI_Init(int *, char ***);

int main(void) {
  const int is_found = dlsym(RTLD_DEFAULT, "MPI_Init") != NULL;
  printf("weak %d, dlsym %d, error %d\n", MPI_Init != NULL, is_found, dlerror() != NULL);
}
