#include "core/registry/acyclic_graph.hpp"

#include <algorithm>
#include <bit>

namespace mpit::core {

namespace {

template <class T>
void reserve_geometrically(std::vector<T> &items, size_t size) {
  if (size > items.capacity()) items.reserve(std::max(size, 2 * items.capacity()));
}

}  // namespace

void AcyclicGraph::reserve(int nodes, int more_arcs) {
  reserve_geometrically(arcs_, arcs_.size() + more_arcs);
  reserve_geometrically(pending_, nodes);
  if (static_cast<size_t>(nodes) > nodes_.size()) nodes_.resize(nodes);
}

bool AcyclicGraph::add_arc(int from, int to) {
  if (from == to || !update_levels(from, to)) return false;
  const auto arc = static_cast<int>(arcs_.size());
  arcs_.push_back({from, to, nodes_[from].first_out, none});
  nodes_[from].first_out = arc;
  link_if_same_level(arc);
  return true;
}

/// Raises `to` to at least the level of `from`. Returns false if `to` reaches `from`.
bool AcyclicGraph::update_levels(int from, int to) {
  const int level = nodes_[from].level;
  if (level < nodes_[to].level) return true;
  nodes_[from].seen_by = ++search_;
  const bool finished = nodes_[to].first_out == none || search_back(from);
  if (nodes_[to].seen_by == search_) return false;
  if (!finished) return raise(to, level + 1);
  return nodes_[to].level == level || raise(to, level);
}

/// Marks the nodes that reach `from` within its level. Returns false if the budget is exhausted.
bool AcyclicGraph::search_back(int from) {
  int budget = 1 << (std::bit_width(arcs_.size()) + 1) / 2;  // about the square root
  pending_.assign(1, from);
  while (!pending_.empty()) {
    const int node = pending_.back();
    pending_.pop_back();
    for (int arc = nodes_[node].first_level_in; arc != none; arc = arcs_[arc].next_level_in) {
      if (--budget < 0) return false;
      const int source = arcs_[arc].from;
      if (nodes_[source].seen_by == search_) continue;
      nodes_[source].seen_by = search_;
      pending_.push_back(source);
    }
  }
  return true;
}

/// Raises all nodes that `start` reaches to `level`. Returns false if one is marked, but completes
/// the update, so that the levels stay consistent.
bool AcyclicGraph::raise(int start, int level) {
  const auto set_level = [&](int node) {
    nodes_[node].level = level;
    nodes_[node].first_level_in = none;
    pending_.push_back(node);
  };
  bool acyclic = true;
  pending_.clear();
  set_level(start);
  while (!pending_.empty()) {
    const int node = pending_.back();
    pending_.pop_back();
    for (int arc = nodes_[node].first_out; arc != none; arc = arcs_[arc].next_out) {
      const int target = arcs_[arc].to;
      if (nodes_[target].seen_by == search_) acyclic = false;
      if (nodes_[target].level < level) set_level(target);
      link_if_same_level(arc);
    }
  }
  return acyclic;
}

void AcyclicGraph::link_if_same_level(int arc) {
  Node &target = nodes_[arcs_[arc].to];
  if (nodes_[arcs_[arc].from].level != target.level) return;
  arcs_[arc].next_level_in = target.first_level_in;
  target.first_level_in = arc;
}

}  // namespace mpit::core
