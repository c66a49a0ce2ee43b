#pragma once

#include <cstdint>
#include <vector>

namespace mpit::core {

/// A directed graph that rejects cycles, in O(m^1.5) time for m arcs in any order. It follows the
/// algorithm for sparse graphs of Bender, Fineman, Gilbert and Tarjan: no arc leads to a lower
/// level, so a new arc needs a bounded backward search within a level, and may raise the nodes that
/// it reaches.
class AcyclicGraph {
 public:
  /// Reserves nodes 0 to `nodes` - 1 and `more_arcs` arcs, so that adding them cannot fail.
  void reserve(int nodes, int more_arcs);

  /// Adds the arc, unless it would close a cycle.
  bool add_arc(int from, int to);

 private:
  static constexpr int none = -1;

  struct Node {
    int level = 0;
    int first_out = none;
    int first_level_in = none;  // the arcs into it from its own level
    uint64_t seen_by = 0;       // a search
  };
  struct Arc {
    int from, to;
    int next_out, next_level_in;
  };

  bool update_levels(int from, int to);
  bool search_back(int from);
  bool raise(int start, int level);
  void link_if_same_level(int arc);

  std::vector<Node> nodes_;
  std::vector<Arc> arcs_;
  std::vector<int> pending_;
  uint64_t search_ = 0;
};

}  // namespace mpit::core
