// One-sided communication, files, packing, and the hints on their objects.
#include "adapter/fixtures.hpp"

namespace {

struct ScopedWindow {
  ScopedWindow() {
    void *base = nullptr;
    MPI_Win_allocate(4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
    id = get_resource(win, MPIT_BIND_MPI_WINDOW);
  }
  ~ScopedWindow() { MPI_Win_free(&win); }

  MPI_Win win = MPI_WIN_NULL;
  MPIT_MPI_Resource id;
};

struct ScopedFile {
  explicit ScopedFile(MPI_Comm comm) {
    MPI_File_open(comm, "access.tmp", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    id = get_resource(file, MPIT_BIND_MPI_FILE);
  }
  ~ScopedFile() { MPI_File_close(&file); }

  MPI_File file = MPI_FILE_NULL;
  MPIT_MPI_Resource id;
};

/// What the library itself reports for a key; "" if nothing.
std::string get_info_value(MPI_Info info, const char *key) {
  char value[MPI_MAX_INFO_VAL + 1] = "";
  int found = 0;
  MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
  MPI_Info_free(&info);
  return value;
}

}  // namespace

TEST_CASE("One-sided traffic counts at the origin", "[2]") {
  const ScopedWindow own;
  const MPI_Win win = own.win;
  const Pvar written{"rma.written_bytes"}, read{"rma.read_bytes"}, messages{"p2p.sent_messages"};
  const Pvar on_window{"win.written_bytes", own.id}, syncing{"win.sync_seconds", own.id};
  const auto moved = [&] { return Counts{written.read_and_reset(), read.read_and_reset()}; };
  const int other = 1 - get_world_rank();
  MPI_Win_lock_all(0, win);
  MPI_Put(out, 3, MPI_INT, other, 0, 3, MPI_INT, win);
  MPI_Put(out, 3, MPI_INT, MPI_PROC_NULL, 0, 3, MPI_INT, win);
  CHECK(moved() == Counts{12, 0});
  MPI_Request request;
  MPI_Rget(in, 5, MPI_INT, other, 100, 5, MPI_INT, win, &request);
  MPI_Wait(&request, no_status);
  CHECK(moved() == Counts{0, 20});
  MPI_Accumulate(out, 2, MPI_INT, other, 200, 2, MPI_INT, MPI_SUM, win);
  CHECK(moved() == Counts{8, 0});
  MPI_Get_accumulate(nullptr, 0, MPI_DATATYPE_NULL, in + 100, 2, MPI_INT, other, 300, 2, MPI_INT,
                     MPI_NO_OP, win);
  CHECK(moved() == Counts{0, 8});
  MPI_Fetch_and_op(out, in + 200, MPI_INT, other, 400, MPI_SUM, win);
  MPI_Compare_and_swap(out, out + 8, in + 300, MPI_INT, other, 500, win);
  CHECK(moved() == Counts{8, 8});
  MPI_Win_unlock_all(win);
  CHECK(Counts{*on_window, *messages} == Counts{28, 0});
  CHECK(syncing.read_double() > 0);
}

TEST_CASE("Collective I/O is neither a collective nor point-to-point traffic", "[2]") {
  const Pvar all{"mpi.calls"}, collectives{"collective.calls"}, messages{"p2p.sent_messages"};
  const Pvar comms{"live.communicators_high"}, written{"io.written_bytes"};
  {
    const ScopedFile own{MPI_COMM_WORLD};
    MPI_File_write_at_all(own.file, 100 * get_world_rank(), out, 25, MPI_INT, no_status);
  }
  CHECK(Counts{*all, *collectives, *messages, *comms, *written} == Counts{3, 0, 0, 0, 100});
}

TEST_CASE("A collective read of no elements reads no bytes, whatever its status says", "[2]") {
  const ScopedFile own{MPI_COMM_WORLD};
  MPI_File_write_at_all(own.file, 40 * get_world_rank(), out, 10, MPI_INT, no_status);
  const Pvar read{"io.read_bytes"};
  MPI_Status status;
  std::memset(&status, 0x7e, sizeof status);
  const int count = get_world_rank() == 0 ? 10 : 0;
  MPI_File_read_at_all(own.file, 0, in, count, MPI_INT, &status);
  CHECK(*read == 4U * count);
}

TEST_CASE("A read counts what it really read, in every form", "[1]") {
  const ScopedFile own{MPI_COMM_SELF};
  const Pvar read{"io.read_bytes"}, written{"file.written_bytes", own.id};
  const Pvar seconds{"file.seconds", own.id}, split{"MPI_File_read_at_all_begin.bytes"};
  MPI_Request request;
  MPI_File_iwrite(own.file, out, 100, MPI_BYTE, &request);
  MPI_Wait(&request, no_status);
  MPI_File_read_at(own.file, 70, in, 1000, MPI_BYTE, no_status);
  CHECK(read.read_and_reset() == 30);
  MPI_File_iread_at(own.file, 0, in, 40, MPI_BYTE, &request);
  CHECK(*read == 0);
  MPI_Wait(&request, no_status);
  CHECK(read.read_and_reset() == 40);
  MPI_File_read_at_all_begin(own.file, 0, in, 50, MPI_BYTE);
  MPI_File_read_at_all_end(own.file, in, no_status);
  CHECK(Counts{*read, *split, *written} == Counts{50, 50, 100});
  CHECK(seconds.read_double() > 0);
}

TEST_CASE("A file keeps its communicator and view from being destroyed", "[1]") {
  MPI_Comm comm;
  MPI_Datatype view;
  MPI_Comm_dup(MPI_COMM_SELF, &comm);
  MPI_Type_vector(2, 1, 2, MPI_INT, &view);
  MPI_Type_commit(&view);
  const Counts ids{get_comm_id(comm), get_type_id(view)};
  {
    const ScopedFile own{comm};
    MPI_File_set_view(own.file, 0, MPI_INT, view, "native", MPI_INFO_NULL);
    MPI_Type_free(&view);
    MPI_Comm_free(&comm);
    for (const Count id : ids) CHECK(get_state(id) == MPIT_RESOURCE_FREED);
  }
  for (const Count id : ids) CHECK(get_state(id) == MPIT_RESOURCE_DESTROYED);
}

TEST_CASE("Packing counts its bytes", "[1]") {
  const Pvar packed{"MPI_Pack.bytes"}, unpacked{"MPI_Unpack.bytes"};
  const Pvar external{"MPI_Pack_external.bytes"}, internal{"MPI_Unpack_external.bytes"};
  int at = 0;
  MPI_Pack(out, 3, MPI_INT, in, 100, &at, MPI_COMM_SELF);
  MPI_Unpack(in, 100, &(at = 0), out, 2, MPI_INT, MPI_COMM_SELF);
  MPI_Aint far = 0;
  MPI_Pack_external("external32", out, 5, MPI_INT, in, 100, &far);
  MPI_Unpack_external("external32", in, 100, &(far = 0), out, 4, MPI_INT);
  CHECK(Counts{*packed, *unpacked, *external, *internal} == Counts{12, 8, 20, 16});
}

TEST_CASE("A hint's write succeeds only if the library took it", "[1]") {
  struct Changed {
    MPIT_MPI_Resource id;
    int type;
  };
  const ScopedComm comm{MPI_COMM_SELF};
  const ScopedWindow window;
  const ScopedFile file{MPI_COMM_SELF};
  Listener<Changed> changes{"hint.changed"};
  const Pvar calls{"MPI_Comm_set_info.calls"};
  size_t taken = 0;
  MPI_Info info;
  const auto check = [&](int code, bool is_reported) {
    CHECK(code == (is_reported ? MPIT_SUCCESS : MPIT_ERR_SETNEVER));
    taken += is_reported;
  };

  const Cvar no_any_tag{"comm.assert_no_any_tag", get_comm_id(comm)};
  CHECK(no_any_tag.read() == 0);
  int code = no_any_tag.write(1);
  MPI_Comm_get_info(comm, &info);
  check(code, get_info_value(info, "mpi_assert_no_any_tag") == "true");
  CHECK(no_any_tag.read() == (code == MPIT_SUCCESS));

  const Cvar ordering{"win.accumulate_ordering", window.id};
  CHECK(MPIT_Controlvar_write(ordering.handle, "sideways") == MPIT_ERR_INVALID);
  code = MPIT_Controlvar_write(ordering.handle, "waw, rar");
  MPI_Win_get_info(window.win, &info);
  check(code, get_info_value(info, "accumulate_ordering") == "rar,waw");

  const Cvar buffer{"file.cb_buffer_size", file.id}, nodes{"file.cb_nodes", file.id};
  CHECK(buffer.write(0) == MPIT_ERR_INVALID);
  code = buffer.write(1 << 20);
  MPI_File_get_info(file.file, &info);
  check(code, get_info_value(info, "cb_buffer_size") == "1048576");
  code = nodes.write(7);
  MPI_File_get_info(file.file, &info);
  check(code, get_info_value(info, "cb_nodes") == "7");

  CHECK(Counts{changes.received.size(), *calls} == Counts{taken, 0});
#ifdef MPICH
  CHECK(taken >= 3);
#endif
}

TEST_CASE("A wildcard that was asserted away is a violation", "[1]") {
  MPI_Info info;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_assert_no_any_source", "true");
  MPI_Comm comm;
  MPI_Comm_dup_with_info(MPI_COMM_SELF, info, &comm);
  MPI_Info_free(&info);
  const Cvar hint{"comm.assert_no_any_source", get_comm_id(comm)};
  const Pvar violations{"comm.hint_violations", get_comm_id(comm)};
  int flag = 0;
  MPI_Iprobe(0, MPI_ANY_TAG, comm, &flag, no_status);
  CHECK(*violations == 0);
  MPI_Iprobe(MPI_ANY_SOURCE, 0, comm, &flag, no_status);
  MPI_Request request;  // a library that takes the hint may never match it
  MPI_Irecv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, no_status);
  CHECK(*violations == 2);
  MPI_Comm_free(&comm);
  CHECK(hint.write(0) != MPIT_SUCCESS);
}
