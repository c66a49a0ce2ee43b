/* The milliseconds that it takes to publish 100,000 variables, or a graph of as many categories.
 * usage: registration variables
 *        registration chain|tree|ladder top|bottom|shuffled      the order of the graph's arcs */
#include <mpit/provider.h>
#include <string.h>

#include "measure.h"

enum { NODES = 100000 };

static mpit_provider provider;

typedef struct {
  int parent, child;
} Arc;

static Arc arcs[2 * NODES];
static int arc_count;

static const char *format_name(int number) {
  static char name[32];
  snprintf(name, sizeof name, "item_%d", number);
  return name;
}

static void publish_variables(void) {
  static unsigned long long values[NODES];
  for (int i = 0; i < NODES; i++)
    MPIT_PERFVAR(provider, format_name(i), EVENT_COUNTER, "A counter", MPIT_AT(values[i]));
}

static void nest(int parent, int child) { arcs[arc_count++] = (Arc){parent, child}; }

static void join_chain(int node) { nest(node - 1, node); }

static void join_tree(int node) { nest((node - 1) / 2, node); }

/* Both nodes of a rung are children of both nodes of the rung above. */
static void join_ladder(int node) {
  const int rung = node - node % 2;
  if (rung == 0) return;
  nest(rung - 2, node);
  nest(rung - 1, node);
}

static void shuffle_arcs(void) {
  unsigned seed = 1;
  for (int i = arc_count - 1; i > 0; i--) {
    const int other = rand_r(&seed) % (i + 1);
    const Arc arc = arcs[other];
    arcs[other] = arcs[i];
    arcs[i] = arc;
  }
}

static void publish_graph(void (*join)(int node), const char *order) {
  static int categories[NODES];
  for (int i = 0; i < NODES; i++)
    categories[i] = mpit_publish_category(provider, format_name(i), "");
  for (int i = 1; i < NODES; i++) join(strcmp(order, "bottom") == 0 ? NODES - i : i);
  if (strcmp(order, "shuffled") == 0) shuffle_arcs();
  for (const Arc *arc = arcs; arc < arcs + arc_count; arc++)
    mpit_category_add(provider, categories[arc->parent], MPIT_KIND_CATEGORY,
                      categories[arc->child]);
}

int main(int argc, char **argv) {
  provider = mpit_provider_create("");
  const double start = now_ns();
  if (argc == 3) {
    const int chain = strcmp(argv[1], "chain") == 0, tree = strcmp(argv[1], "tree") == 0;
    publish_graph(chain ? join_chain : tree ? join_tree : join_ladder, argv[2]);
  } else {
    publish_variables();
  }
  const double elapsed_ns = now_ns() - start;
  require(!mpit_provider_error(provider, NULL), "publishing");
  print_figure("ms", elapsed_ns / 1e6);
  return 0;
}
