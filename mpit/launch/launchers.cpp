#include "launch/launchers.hpp"

#include <algorithm>
#include <array>

#include "launch/installation.hpp"
#include "recorder/hydra_identity.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

bool is_shell_safe(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) ||
         std::string_view("_-+./:=").contains(byte);
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    encoded += is_shell_safe(byte) ? std::string(1, byte)
                                   : text::format("%{:02x}", static_cast<unsigned char>(byte));
  }
  return encoded;
}

bool has_program(const Command &command, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(command, [&](std::string_view word) {
    return std::ranges::contains(names, word.substr(word.rfind('/') + 1));
  });
}

/// A site may set a default for --export that omits the environment.
void extend_slurm_exports(Environment &environment, const std::vector<std::string> &names) {
  for (const char *variable : {"SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV", "SBATCH_EXPORT"}) {
    const std::string list = get_value(environment, variable);
    const std::string first = text::to_upper(text::split(list, ',').front());
    if (list.empty() || first == "ALL") continue;
    environment[variable] = (first == "NONE" ? "" : list + ',') + text::join(names, ",");
  }
}

/// Over ssh, Open MPI passes on only OMPI_* and what the user lists. It aborts if variables are
/// listed in two ways, and a script's options cannot be known. But ranks also inherit the
/// environment of their host's daemon, so this sets the variables there: see import_environment.c.
void extend_open_mpi_launch_agents(Environment &environment,
                                   const std::vector<std::string> &names) {
  const std::string library = get_environment_importer_path();
  if (!std::ranges::all_of(library, is_shell_safe)) return;
  std::string prefix = "env LD_PRELOAD=" + library + " MPIT_ENCODED_ENVIRONMENT=";
  for (const std::string &name : names) {
    prefix += percent_encode(name + '=' + environment.at(name)) + ',';
  }
  for (const auto &[variable, daemon] : {std::pair{"OMPI_MCA_orte_launch_agent", "orted"},
                                         std::pair{"PRTE_MCA_prte_launch_agent", "prted"}}) {
    std::string &agent = environment[variable];
    if (agent.empty()) agent = daemon;
    // Directly before the daemon, it overrides an earlier `env` in the user's own agent.
    agent.insert(agent.ends_with(daemon) ? agent.rfind(' ') + 1 : 0, prefix + ' ');
  }
}

}  // namespace

std::string get_launch_id(const Environment &environment) {
  const auto get = [&](const char *name) { return get_value(environment, name); };
  const auto has_several = [&](const char *name) { return !get(name).empty() && get(name) != "1"; };
  // The first two can run inside a Slurm step, so they take precedence.
  std::string id;
  if (has_several("OMPI_COMM_WORLD_SIZE")) {
    id = get("PMIX_NAMESPACE");
  } else if (has_several("PMI_SIZE")) {
    id = text::trim_whitespace(recording::find_hydra_identity());
  }
  if (id.empty() && has_several("SLURM_STEP_NUM_TASKS")) {
    id = get("SLURM_JOB_ID") + '.' + get("SLURM_STEP_ID");
  }
  std::ranges::replace_if(id, [](unsigned char c) { return !std::isalnum(c) && c != '.'; }, '-');
  return id;
}

bool is_batch_submission(const Command &command) {
  if (has_program(command, {"sbatch"})) return !has_program(command, {"--wait", "-W"});
  return has_program(command, {"qsub", "bsub"});
}

void export_to_remote_hosts(Environment &environment, const std::vector<std::string> &names,
                            const Command &command) {
  extend_slurm_exports(environment, names);
  // Under Slurm, Open MPI starts its daemons with the whole environment, which a job script may
  // have changed since.
  const bool uses_slurm =
      environment.contains("SLURM_JOB_ID") || has_program(command, {"sbatch", "salloc"});
  if (!uses_slurm) extend_open_mpi_launch_agents(environment, names);
}

}  // namespace mpit::launch
