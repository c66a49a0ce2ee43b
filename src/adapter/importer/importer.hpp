// Keeps mpit's registry consistent with another MPI_T.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "adapter/importer/events.hpp"
#include "adapter/importer/handles.hpp"

namespace mpit::adapter::importer {

/// Publishes a library's variables, categories and events when tools ask, and looks for new ones
/// each time they ask again. It must last until the process ends.
class Importer {
 public:
  /// Calls neither `lookup` nor the library.
  explicit Importer(Lookup lookup);

  /// Initialises the library's MPI_T, once: MPICH cannot do so a second time.
  void initialize_tools();

  /// Finalizes the library's MPI_T, if it is initialised. Variables keep their last values.
  void finalize_tools();

  /// Whether the library's MPI_T has failed to initialise.
  bool has_failed();

  /// Makes the next refresh include the indices that the library did not describe before.
  void retry_missing();

 private:
  enum class State : uint8_t { unconnected, connected, failed, finalized };
  using Indices = std::vector<int>;  // mpit's index for each of the library's, or -1

  bool connect();
  void refresh();
  void import_additions();
  template <class Import>
  bool import_kind(Indices &indices, int (*get_num)(int *), Import import);
  int import_category(int index);
  void import_members(int index);

  std::mutex mutex_;
  bool retry_ = false;
  State state_ = State::unconnected;
  Lookup lookup_;
  std::unique_ptr<ToolFunctions> functions_;
  mpit_provider provider_;
  Indices indices_[MPIT_KIND_EVENT + 1];
  Indices seen_sources_;
  SourceIndices sources_;
  std::vector<Variable *> shared_variables_;
  int category_stamp_ = -1;
};

}  // namespace mpit::adapter::importer
