// The encodings of format version 2, and the host file's protocol.
#include <fcntl.h>

#include <cmath>
#include <random>

#include "analysis/record.hpp"
#include "format/host_file_writer.hpp"
#include "format/snapshot_codec.hpp"
#include "support/catch.hpp"
#include "temporary_record.hpp"

using namespace mpit;

namespace {

/// A snapshot whose `seconds` identify it, with a note of `padding` bytes.
std::string encode_rank(int rank, double seconds, std::size_t padding = 0, double started = 1) {
  schema::Snapshot snapshot;
  snapshot.status.rank = rank;
  snapshot.status.size = 2;
  snapshot.status.started = started;
  snapshot.status.seconds = seconds;
  snapshot.notes.push_back({std::string(padding, 'x')});
  return codec::encode_snapshot(snapshot);
}

struct HostFileFixture {
  std::string read_bytes() const {
    std::string contents;
    File(path, O_RDONLY).read_all(contents, 1 << 20);
    return contents;
  }

  std::vector<double> read_seconds(std::size_t job = 0) {
    record = read_record(temporary.get_directory(), {.job = job});
    std::vector<double> seconds;
    seconds.reserve(record.ranks.size());
    for (const Rank &rank : record.ranks) seconds.push_back(rank.seconds);
    return seconds;
  }

  TemporaryRecord temporary;
  std::string name = "job-1/host-n0.mpit", path = temporary.get_directory() / name;
  HostFileWriter first{path, 1}, second{path, 2};
  Record record;
};

}  // namespace

TEST_CASE("integers of every width round-trip") {
  std::mt19937_64 random(1);
  for (int width = 0; width <= 64; width++) {
    for (const std::size_t count : {1, 2, 7, 9, 100}) {
      const std::uint64_t base = random(), step = width < 32 ? 1 + random() % 1000 : 1;
      std::vector<std::uint64_t> values(count), decoded(count);
      for (auto &value : values) value = base + step * (width ? random() >> (64 - width) : 0);
      std::string bytes;
      codec::IntegerColumn::append(bytes, values);
      codec::ByteReader input(bytes);
      const codec::IntegerColumn column(input, count);
      for (std::size_t index = 0; index < count; index++) decoded[index] = column[index];
      REQUIRE(decoded == values);
      REQUIRE(input.empty());
    }
  }
}

TEST_CASE("a sparse array keeps every integer and double") {
  const std::vector<Quantity> numbers{1,    -1,  UINT64_MAX, UINT64_MAX - 1, INT64_MIN, 0.1,
                                      1e-9, -.5, 1e300,      1e-320,         1.0 / 3,   INFINITY};
  std::vector<SparseArray::Element> elements{{4, 0}, {5, NAN}, {7, 2}, {7, -2}};
  for (int i = 0; i < std::ssize(numbers); i++) elements.push_back({3 * i, numbers[i]});
  const auto array = SparseArray::from_bytes(SparseArray(elements).get_bytes());
  for (int i = 0; i < std::ssize(numbers); i++) CHECK(array[3 * i] == numbers[i]);
  CHECK(std::isnan(array[5]));
  CHECK((array[4] == 0 && array[7] == 0 && array[-1] == 0 && array[1000] == 0));
  CHECK(array.size() == numbers.size() + 1);
  CHECK(std::ranges::is_sorted(array, {}, &SparseArray::Element::index));
}

TEST_CASE("unknown tables and frames are skipped, and a newer version is named") {
  HostFileFixture fixture;
  std::string payload = encode_rank(0, 5);
  codec::append_varint(payload, 99);
  codec::append_block(payload, "future");
  fixture.temporary.write_file(
      fixture.name, codec::encode_frame({codec::FrameKind::snapshot, 1, 1, payload}) +
                        codec::encode_frame({static_cast<codec::FrameKind>(9), 1, 2, "future"}));
  CHECK(fixture.read_seconds() == std::vector{5.0});
  CHECK(fixture.record.read_errors.empty());

  std::string frame = codec::encode_frame({codec::FrameKind::snapshot, 1, 1, payload});
  frame[20] = 3;
  const std::uint64_t checksum = codec::swap_little_endian(codec::hash_bytes(frame.substr(16)));
  std::memcpy(&frame[8], &checksum, sizeof checksum);
  fixture.temporary.write_file(fixture.name, frame);
  CHECK(fixture.read_seconds().empty());
  CHECK(fixture.record.read_errors.at(0).message == "has format version 3: use a newer mpit");
}

TEST_CASE_METHOD(HostFileFixture, "a host file does not grow with time, and ends compact") {
  first.write_snapshot(encode_rank(0, 0));
  second.write_snapshot(encode_rank(1, 0));
  const std::size_t size = read_bytes().size();
  for (int seconds = 1; seconds <= 1000; seconds++) first.write_snapshot(encode_rank(0, seconds));
  CHECK(read_bytes().size() == size);
  const std::string larger = encode_rank(1, 7, 9000);
  second.write_snapshot(larger);
  second.close();
  CHECK(read_bytes().size() > size + larger.size());
  first.close();
  CHECK(read_bytes().size() == 2 * 40 + encode_rank(0, 1000).size() + larger.size());
  CHECK(read_seconds() == std::vector{1000.0, 7.0});
  second.write_snapshot(encode_rank(1, 8));
  CHECK(read_seconds() == std::vector{1000.0, 8.0});
}

TEST_CASE_METHOD(HostFileFixture, "a write that is torn at any byte leaves the previous snapshot") {
  for (const int seconds : {1, 2}) first.write_snapshot(encode_rank(0, seconds, 20));
  second.write_snapshot(encode_rank(1, 9));
  const std::string before = read_bytes();
  first.write_snapshot(encode_rank(0, 3, 40));
  const std::string after = read_bytes();
  for (std::size_t size = 0; size < 200; size++) {
    for (const std::string &torn : {after.substr(0, size) + before.substr(size),
                                    before.substr(0, size) + after.substr(size)}) {
      temporary.write_file(name, torn);
      REQUIRE(read_seconds() == std::vector{torn == after ? 3.0 : 2.0, 9.0});
    }
  }
}

TEST_CASE_METHOD(HostFileFixture, "a host file that is cut at any byte gives its whole frames") {
  first.write_snapshot(encode_rank(0, 1));
  second.write_snapshot(encode_rank(1, 2));
  first.close();
  second.close();
  const std::string bytes = read_bytes();
  const std::size_t first_size = 40 + encode_rank(0, 1).size();
  for (std::size_t size = 0; size < bytes.size(); size++) {
    INFO("cut after " << size << " bytes");
    temporary.write_file(name, bytes.substr(0, size));
    REQUIRE(read_seconds() == std::vector(size >= first_size, 1.0));
    const bool has_partial_frame = size < first_size || size >= first_size + 8;
    REQUIRE(record.read_errors.size() == has_partial_frame);
  }
}

TEST_CASE_METHOD(HostFileFixture, "jobs that share a directory are separated by start time") {
  HostFileWriter third(path, 3), fourth(path, 4);
  first.write_snapshot(encode_rank(0, 3, 0, 200));
  second.write_snapshot(encode_rank(1, 2, 0, 101));
  third.write_snapshot(encode_rank(0, 1, 0, 100));
  fourth.write_snapshot(encode_rank(1, 4, 0, 201));
  CHECK(read_seconds(1) == std::vector{1.0, 2.0});
  CHECK(read_seconds(2) == std::vector{3.0, 4.0});
}
