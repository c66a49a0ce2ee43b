version_source = files('library/version.cpp')
choices_source = files('importer/choices.cpp')

# These know nothing of measurement, so the tests also run them on a fake library.
importer_sources = files(
  'importer/events.cpp',
  'importer/functions.cpp',
  'importer/handles.cpp',
  'importer/importer.cpp',
  'importer/quirks.cpp',
  'importer/variables.cpp',
  'library/library.cpp',
)
adapter_sources = importer_sources + files(
  'bind.cpp',
  'dispatch/dispatch.cpp',
  'importer/lifecycle.cpp',
  'objects/hints.cpp',
  'objects/predefined.cpp',
  'objects/queries.cpp',
  'objects/tool_info.cpp',
  'world/agreement.cpp',
  'world/lifecycle.cpp',
  'world/synchronization.cpp',
  'world/world.cpp',
)
foreach name : handler_files
  adapter_sources += files('handlers' / name + '.cpp')
endforeach

# What does not depend on the ABI.
adapter_parsers = static_library('adapter-parsers', version_source, choices_source,
  include_directories: private_headers, cpp_args: measurement_args, pic: true)

adapter_args = ['-DMPIT_LAYER', '-Wno-deprecated-declarations']
adapters = {}
foreach abi, abi_dep : abi_deps
  adapters += {abi: shared_library('mpit-adapter-' + abi,
    adapter_sources, mpi_t_sources,
    link_with: adapter_parsers,
    dependencies: [measurement_dep, abi_dep, dependency('dl')],
    c_args: adapter_args + ['-fno-plt', '-include', 'adapter/library/mpi_types.h'],
    # Full debug information doubles the build time.
    cpp_args: adapter_args + measurement_args + (get_option('debug') ? ['-g1'] : []),
    # Tools and the MPI library keep pointers into it, so it is never unloaded.
    link_args: static_runtime_link_args + [
      '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
      '-Wl,-z,nodelete',
    ],
    link_depends: 'exports.map',
    install: true,
    install_dir: private_libdir,
    install_rpath: '$ORIGIN/..',
    install_tag: 'adapter',
  )}
endforeach
