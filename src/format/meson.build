xxhash_dep = dependency('libxxhash', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)

# The recorder needs only the writer's part. The fuzzer compiles both again, with instrumentation.
format_writer_sources = files(
  'columns.cpp',
  'file.cpp',
  'frame.cpp',
  'host_file_writer.cpp',
  'snapshot_encoder.cpp',
  'sparse_array.cpp',
)
format_reader_sources = files(
  'json_lines.cpp',
  'rank_file_reader.cpp',
  'record_files.cpp',
  'run_file.cpp',
  'snapshot_decoder.cpp',
)

format_writer = static_library('format-writer', format_writer_sources,
  include_directories: private_headers, dependencies: xxhash_dep, pic: true)
