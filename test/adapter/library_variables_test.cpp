// mpit's variables and the MPI library's own, through MPI_T.
#include <algorithm>
#include <string_view>

#include "standard/tool.hpp"

namespace {

void send_to_self(int times, MPI_Comm comm = MPI_COMM_WORLD) {
  for (int tag = 0, received = 0; tag < times; tag++) {
    MPI_Request request = MPI_REQUEST_NULL;
    OK(MPI_Irecv(&received, 1, MPI_INT, 0, tag, comm, &request));
    OK(MPI_Send(&tag, 1, MPI_INT, 0, tag, comm));
    OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  }
}

}  // namespace

TEST_CASE_METHOD(Tool, "resetting one tool's count of sends leaves another's") {
  MPI_T_pvar_handle a = started("mpit.MPI_Send.calls", MPI_T_PVAR_CLASS_COUNTER);
  send_to_self(3);
  MPI_T_pvar_handle b = started("mpit.MPI_Send.calls", MPI_T_PVAR_CLASS_COUNTER);
  send_to_self(2);
  OK(MPI_T_pvar_reset(session, a));
  CHECK(read(a) == 0);
  CHECK(read(b) == 2);
}

TEST_CASE_METHOD(Tool, "a freed communicator's handle reads its final value") {
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  MPI_T_pvar_handle sent = started("mpit.comm.sent_messages", MPI_T_PVAR_CLASS_COUNTER, &comm);
  send_to_self(4, comm);
  OK(MPI_Comm_free(&comm));
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  send_to_self(1, comm);
  OK(MPI_Comm_free(&comm));
  CHECK(read(sent) == 4);
}

TEST_CASE_METHOD(Tool, "ten sends give ten callbacks with ordered timestamps") {
  const Listener listener("mpit.message.sent");
  send_to_self(10);
  CHECK(listener.timestamps.size() == 10);
  CHECK(std::is_sorted(listener.timestamps.begin(), listener.timestamps.end()));
}

TEST_CASE_METHOD(Tool, "the info objects of events are not counted as the application's calls") {
  MPI_T_pvar_handle calls = started("mpit.mpi.calls", MPI_T_PVAR_CLASS_COUNTER);
  const Listener listener("subject.tick");
  MPI_Info info = MPI_INFO_NULL;
  OK(MPI_T_event_handle_get_info(listener.registration, &info));
  OK(MPI_T_event_handle_set_info(listener.registration, info));
  OK(MPI_T_event_handle_set_info(listener.registration, MPI_INFO_ENV));
  CHECK(read(calls) == 0);
  OK(MPI_Info_free(&info));
}

TEST_CASE_METHOD(Tool, "mpit's variables come first, and all of the library's can be used") {
  CHECK(std::string_view(VariableInfo::from_cvar(0).name).starts_with("mpit."));
  CHECK(std::string_view(VariableInfo::from_pvar(0).name).starts_with("mpit."));
  MPI_Comm world = MPI_COMM_WORLD;
  std::vector<Count> value(1 << 16);
  int num = 0, readable = 0;
  OK(MPI_T_cvar_get_num(&num));
  for (int i = 0; i < num; i++) {
    MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
    if (VariableInfo::from_cvar(i).bind == MPI_T_BIND_NO_OBJECT &&
        MPI_T_cvar_handle_alloc(i, nullptr, &handle, &count) == MPI_SUCCESS)
      readable += MPI_T_cvar_read(handle, value.data()) == MPI_SUCCESS;
  }
  CHECK(readable > 300);
  OK(MPI_T_pvar_get_num(&num));
  for (int i = 0; i < num; i++) {
    const auto v = VariableInfo::from_pvar(i);
    INFO(v.name);
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    if (v.bind != MPI_T_BIND_NO_OBJECT && v.bind != MPI_T_BIND_MPI_COMM) continue;
    // A variable whose transport is unused has no handle to give.
    const int code = MPI_T_pvar_handle_alloc(session, i, &world, &handle, &count);
    if (code != MPI_T_ERR_INVALID_INDEX) OK(MPI_T_pvar_read(session, handle, value.data()));
  }
}

#ifdef MPICH

TEST_CASE_METHOD(Tool, "MPICH's algorithm choices are enumerations that refuse other numbers") {
  const std::string name = "MPIR_CVAR_BCAST_INTRA_ALGORITHM";
  const Names choices = items(VariableInfo::from_cvar(name).enumeration);
  CHECK(choices.at(0) == "auto");
  CHECK(std::count(choices.begin(), choices.end(), "binomial") == 1);
  const Ints collective = members(MPI_T_category_get_cvars, "COLLECTIVE");
  CHECK(std::count(collective.begin(), collective.end(), find_index(MPI_T_cvar_get_index, name)) ==
        1);
  MPI_T_cvar_handle handle = cvar(name);
  for (const int wrong : {999, -1, static_cast<int>(choices.size())})
    CHECK(MPI_T_cvar_write(handle, &wrong) == MPI_T_ERR_INVALID);
  CHECK(read(handle) == 0);
}

TEST_CASE_METHOD(Tool, "a write that MPICH would ignore does not succeed") {
  MPI_T_cvar_handle handle = cvar("MPIR_CVAR_DEFAULT_THREAD_LEVEL");
  CHECK(MPI_T_cvar_write(handle, "MPI_THREAD_MULTIPLE") == MPI_T_ERR_CVAR_SET_NEVER);
  CHECK(MPI_T_cvar_write(handle, std::string(1000, 'x').c_str()) == MPI_T_ERR_CVAR_SET_NEVER);
}

#else

TEST_CASE_METHOD(Tool, "Open MPI's unexpected queue comes through, and outlives its communicator") {
  MPI_Comm comm = MPI_COMM_NULL;
  OK(MPI_Comm_dup(MPI_COMM_WORLD, &comm));
  MPI_T_pvar_handle length = pvar("pml_ob1_unexpected_msgq_length", MPI_T_PVAR_CLASS_SIZE, &comm);
  int value = 0;
  for (int tag = 0; tag < 3; tag++) OK(MPI_Send(&value, 1, MPI_INT, 0, tag, comm));
  CHECK(read<unsigned>(length) == 3);
  for (int tag = 0; tag < 3; tag++)
    OK(MPI_Recv(&value, 1, MPI_INT, 0, tag, comm, MPI_STATUS_IGNORE));
  OK(MPI_Comm_free(&comm));
  CHECK(read<unsigned>(length) == 0);
}

#endif
