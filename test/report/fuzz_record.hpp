// The parts of the fuzzer that the tests use too.
#pragma once

#include <string>

#include "analysis/record.hpp"

/// Reads a record that lasts until the next call. By its first byte, `input` is:
///   0x89  a host file
///   0x01  snapshots, separated by "\f\f\f\f", which get frames with valid checksums
///   else  run.jsonl and the version 1 files of two ranks, separated by form feeds
mpit::Record read_fuzzer_input(std::string input);

std::size_t get_output_count();

/// Produces the output with this index. Throws if it is invalid JSON or has a terminal escape.
void check_output(const mpit::Record &record, std::size_t output_index);
