// Rank 0 collects the votes and publishes the result. A rank that stops waiting publishes "abort"
// and then looks for "prepare"; rank 0 publishes "prepare" and then looks for "abort". At least one
// of them sees the other's name, so no rank leaves a round that goes on to succeed.
#include "adapter/world/agreement.hpp"

#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>
#include <thread>

#include "adapter/library/library.hpp"

namespace mpit::adapter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

enum class Result : char { agreed = 'y', absent = 'a', different = 'd', unavailable = 'u' };

/// A failed lookup raises an error on MPI_COMM_WORLD, or since MPI 4.0 on MPI_COMM_SELF.
class ErrorsReturned {
 public:
  explicit ErrorsReturned(MPI_Comm comm) : comm_(comm) {
    pmpi.Comm_get_errhandler(comm_, &previous_);
    pmpi.Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  }
  ErrorsReturned(const ErrorsReturned &) = delete;
  ~ErrorsReturned() {
    pmpi.Comm_set_errhandler(comm_, previous_);
    pmpi.Errhandler_free(&previous_);
  }

 private:
  MPI_Comm comm_;
  MPI_Errhandler previous_ = MPI_ERRHANDLER_NULL;
};

/// The names of one attempt.
class Round {
 public:
  explicit Round(int number) : prefix_("mpit." + std::to_string(number) + '.') {
    // Hydra has a name service for each job; these launchers may share one among jobs.
    for (const char *name : {"PMIX_NAMESPACE", "SLURM_STEP_ID"}) {
      const char *value = std::getenv(name);
      if (value) prefix_ += std::to_string(std::hash<std::string_view>{}(value) % 1000000007) + '.';
    }
  }

  bool publish(const std::string &name, const std::string &value = "1") const {
    return pmpi.Publish_name((prefix_ + name).c_str(), MPI_INFO_NULL, value.c_str()) == MPI_SUCCESS;
  }

  std::optional<std::string> look_up(const std::string &name) const {
    char value[MPI_MAX_PORT_NAME + 1] = "";
    const int code = pmpi.Lookup_name((prefix_ + name).c_str(), MPI_INFO_NULL, value);
    return code == MPI_SUCCESS ? std::optional<std::string>{value} : std::nullopt;
  }

  /// Polls ever less often, to spare the launcher.
  std::optional<std::string> wait_for(const std::string &name, Clock::time_point deadline) const {
    for (Clock::duration delay = 200us;; delay = std::min<Clock::duration>(2 * delay, 250ms)) {
      if (auto value = look_up(name)) return value;
      if (Clock::now() >= deadline) return std::nullopt;
      std::this_thread::sleep_for(delay);
    }
  }

 private:
  std::string prefix_;
};

Result count_votes(const Round &round, Vote own, int size, Clock::time_point deadline) {
  uint64_t checksum = own.checksum;
  bool are_equal = true;
  for (int rank = 1; rank < size; ++rank) {
    const auto text = round.wait_for(std::to_string(rank), deadline);
    if (!text) return Result::absent;
    char *rest = nullptr;
    are_equal &= std::strtol(text->c_str(), &rest, 10) == own.proposal && *rest == '/';
    if (are_equal) checksum += std::strtoull(rest + 1, nullptr, 10);
  }
  if (!are_equal || checksum != 0) return Result::different;
  if (!round.publish("prepare")) return Result::unavailable;
  return round.look_up("abort") ? Result::absent : Result::agreed;
}

Result coordinate(const Round &round, Vote vote, int size, Clock::time_point deadline) {
  // This fails where there is no name service, or where an earlier job has left its names.
  if (!round.publish("0")) return Result::unavailable;
  const Result result = count_votes(round, vote, size, deadline);
  return round.publish("result", {static_cast<char>(result)}) ? result : Result::unavailable;
}

Result participate(const Round &round, Vote vote, int rank, Clock::time_point deadline) {
  const std::string text = std::to_string(vote.proposal) + '/' + std::to_string(vote.checksum);
  if (!round.publish(std::to_string(rank), text)) return Result::unavailable;
  auto result = round.wait_for("result", deadline);
  if (!result) {
    round.publish("abort");
    // After "prepare", rank 0 is two calls from its result.
    if (round.look_up("prepare")) result = round.wait_for("result", Clock::now() + 60s);
  }
  return result && !result->empty() ? static_cast<Result>(result->front()) : Result::absent;
}

}  // namespace

std::expected<void, const char *> reach_agreement(Vote vote, int rank, int size,
                                                  bool has_self_handler) {
  if (size == 1) return {};
  const ErrorsReturned on_world{MPI_COMM_WORLD};
  // MPICH uses the handler of MPI_COMM_WORLD while MPI_COMM_SELF has never had one. Restoring
  // MPI_ERRORS_ARE_FATAL there would end that, and so make the application's errors fatal.
  std::optional<ErrorsReturned> on_self;
  if (has_self_handler || library.version->name != "MPICH") on_self.emplace(MPI_COMM_SELF);
  // A rank that missed some rounds skips them.
  static int round_number = 0;
  while (Round{round_number}.look_up("abort") || Round{round_number}.look_up("result"))
    ++round_number;
  const Round round{round_number++};

  const auto deadline = Clock::now() + 3s + size * 1ms;
  switch (rank == 0 ? coordinate(round, vote, size, deadline)
                    : participate(round, vote, rank, deadline)) {
    case Result::agreed:
      return {};
    case Result::different:
      return std::unexpected{
          "the ranks asked for different settings, or between different collectives"};
    case Result::unavailable:
      return std::unexpected{
          "the launcher has no name service through which the ranks could agree"};
    default:
      return std::unexpected{"not every rank has mpit and asked for it within 3 seconds"};
  }
}

}  // namespace mpit::adapter
