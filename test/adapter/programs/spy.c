/* Preloaded, it prints the C symbols through which a program's calls first enter the library. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

typedef long Word;
typedef int Function(Word, Word, Word, Word, Word, Word, Word);

static int depth;

#define SPY_ON(symbol)                                                 \
  int symbol(Word a, Word b, Word c, Word d, Word e, Word f, Word g) { \
    if (depth++ == 0) dprintf(2, "reached %s\n", #symbol);             \
    Function *next = (Function *)dlsym(RTLD_NEXT, #symbol);            \
    int result = next(a, b, c, d, e, f, g);                            \
    depth--;                                                           \
    return result;                                                     \
  }
#define SPY(name) SPY_ON(MPI_##name) SPY_ON(PMPI_##name)

SPY(Send)
SPY(Send_c)
SPY(Allreduce)
SPY(Allreduce_c)
SPY(Init)
SPY(Wait)
SPY(Comm_dup)
SPY(Comm_create_keyval)
SPY(Comm_set_attr)
SPY(Finalize)
