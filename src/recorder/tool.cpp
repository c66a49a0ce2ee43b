// Connects the recorder to the events of the process that it is loaded into.
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "recorder/environment.hpp"
#include "recorder/recorder.hpp"
#include "recorder/text_utilities.hpp"

namespace mpit::recording {
namespace {

std::vector<std::string> read_lines(const char *variable) {
  const char *value = std::getenv(variable);
  return split_string(value ? value : "", '\n');
}

/// The application may change its working directory.
std::string make_absolute(const std::string &path) {
  if (path.starts_with('/')) return path;
  const std::unique_ptr<char, void (*)(void *)> directory(getcwd(nullptr, 0), std::free);
  return directory ? directory.get() + ('/' + path) : path;
}

/// Never destroyed: callbacks may come until the process ends.
struct Tool {
  std::string directory;
  Settings settings{read_lines(settings_variable)};
  std::vector<MPIT_MPI_Resource> early_objects{};  // created before the recorder
  std::atomic<Recorder *> recorder = nullptr;
  std::atomic<int> finalize_function = 0;  // an item of mpit.mpi.function
  MPIT_Event_listener finalize_listener = MPIT_EVENT_LISTENER_NULL;
};

/// Null in the child of a fork, which has no recorder threads and must not write the file.
Tool *tool = nullptr;

/// Whether this thread is in the recorder, as it may be in a signal handler that exits or aborts.
thread_local bool is_in_recorder = false;

/// Runs `action` unless `tool` is null, and hides its exceptions and errno from the application.
template <typename Action>
void run_guarded(Action action) noexcept {
  const int saved_errno = errno;
  const bool was_in_recorder = std::exchange(is_in_recorder, true);
  try {
    if (tool) action();
  } catch (const std::exception &error) {
    dprintf(STDERR_FILENO, "mpit: warning: the record may be incomplete: %s\n", error.what());
  }
  is_in_recorder = was_in_recorder;
  errno = saved_errno;
}

/// Calls a member function of the recorder, if there is one yet.
void call_recorder(auto function, auto... arguments) noexcept {
  run_guarded([&] {
    if (Recorder *recorder = tool->recorder) (recorder->*function)(arguments...);
  });
}

/// Calls `Listener` with the first element, an int, of each event of type `name`. Throws
/// std::runtime_error.
template <void Listener(int)>
MPIT_Event_listener add_listener(const char *name) {
  const auto callback = [](MPIT_Event_instance event, void *) {
    int first_element = 0;
    MPIT_Event_read(event, 0, &first_element);
    Listener(first_element);
  };
  int index = -1;
  MPIT_Event_listener listener = MPIT_EVENT_LISTENER_NULL;
  if (MPIT_Event_get_index(name, &index) != MPIT_SUCCESS ||
      MPIT_Event_listen(index, MPIT_MPI_RESOURCE_NULL, MPIT_REQUIRE_THREAD_SAFE, callback, nullptr,
                        &listener) != MPIT_SUCCESS) {
    throw std::runtime_error(std::string("cannot listen to ") + name);
  }
  return listener;
}

/// Within the recorder this thread may hold its locks, so the previous snapshot stays the last.
void stop_recorder(RankState state, int abort_code) {
  if (!is_in_recorder) call_recorder(&Recorder::stop, state, abort_code);
}

void on_object(MPIT_MPI_Resource object, int state, void *) {
  run_guarded([&] {
    Recorder *recorder = tool->recorder;
    if (!recorder) {
      if (state == MPIT_RESOURCE_LIVE) tool->early_objects.push_back(object);
      return;
    }
    int type = MPIT_BIND_GLOBAL;
    if (MPIT_Resource_get_type(object, &type) != MPIT_SUCCESS) return;
    if (type == MPIT_BIND_MPI_COMMUNICATOR) recorder->update_communicator(object, state);
    if (state == MPIT_RESOURCE_LIVE) tool->settings.apply_to(object, type);
  });
}

void on_variable(int index, void *) { call_recorder(&Recorder::add_provider_variable, index); }

void on_call_boundary(int /*function*/) {
  if (!is_in_recorder) call_recorder(&Recorder::sample_library_variables);
}

void on_process_exit() {
  stop_recorder(RankState::exited, 0);
  if (!is_in_recorder) call_recorder(&Recorder::update_live_infos);
}

void on_init(int /*rank*/) {
  run_guarded([] {
    const bool is_first = !tool->recorder;
    if (is_first) {
      tool->recorder = new Recorder(tool->directory, tool->settings, read_lines(samples_variable));
      // Handlers run in reverse order, so this precedes the destructors of what is loaded by now.
      std::atexit(on_process_exit);
    }
    Recorder &recorder = *tool->recorder;
    recorder.add_new_variables();
    for (const auto object : std::exchange(tool->early_objects, {})) {
      on_object(object, MPIT_RESOURCE_LIVE, nullptr);
    }
    if (is_first && recorder.samples_library_variables()) {
      add_listener<on_call_boundary>("mpit.call.enter");
      add_listener<on_call_boundary>("mpit.call.exit");
    }
    tool->settings.read_back();
    recorder.start();
  });
}

void on_phase(int level) { call_recorder(&Recorder::enter_phase, level); }

void on_flush(int /*unused*/) { call_recorder(&Recorder::request_snapshot); }

void on_abort(int code) { stop_recorder(RankState::aborted, code); }

void on_exit_while_finalizing(int function) {
  if (!tool || function != tool->finalize_function) return;
  MPIT_Event_listener_free(&tool->finalize_listener, nullptr, nullptr);
  stop_recorder(RankState::finished, 0);
}

/// The rank has finished only when the finalizing call returns: it may still block or be killed.
void on_finalize(void *) {
  run_guarded([] {
    Recorder *recorder = tool->recorder;
    if (!recorder) return;
    tool->finalize_function = recorder->finalize();
    if (tool->finalize_function == 0) return recorder->stop(RankState::finished);
    tool->finalize_listener = add_listener<on_exit_while_finalizing>("mpit.call.exit");
  });
}

void subscribe() {
  // Call sites, long waits and mpit.comm.figures are published only on request.
  write_control(Variable::get_control("mpit.show_tables"), MPIT_MPI_RESOURCE_NULL, "1");
  MPIT_Watch watch = MPIT_WATCH_NULL;
  MPIT_Finalize_watch(on_finalize, nullptr, &watch);
  MPIT_Perfvar_watch(on_variable, nullptr, &watch);
  for (int type = MPIT_BIND_GLOBAL + 1; type < MPIT_MPI_RESOURCE_TYPE_COUNT; type++) {
    if (type == MPIT_BIND_MPI_COMMUNICATOR || tool->settings.has_binding(type)) {
      MPIT_Resource_watch(type, on_object, nullptr, &watch);
    }
  }
  add_listener<on_flush>("mpit.flush");
  add_listener<on_phase>("mpit.phase.changed");
  add_listener<on_abort>("mpit.abort");
  add_listener<on_init>("mpit.init");
}

}  // namespace

extern "C" void mpit_start_tool() {
  const char *directory = std::getenv(directory_variable);
  MPIT_Tool attachment = MPIT_TOOL_NULL;
  if (tool || !directory || !*directory || MPIT_Tool_attach(&attachment) != MPIT_SUCCESS) return;
  try {
    tool = new Tool{make_absolute(directory)};
  } catch (const std::bad_alloc &) {
    return;
  }
  pthread_atfork(nullptr, nullptr, [] { tool = nullptr; });
  run_guarded(subscribe);
}

}  // namespace mpit::recording
