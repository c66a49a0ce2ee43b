value_parser_sources = files('sources/environment.cpp', 'sources/values.cpp')
core_sources = value_parser_sources + files(
  'base/bias.cpp',
  'base/clock.cpp',
  'base/memory.cpp',
  'base/owner.cpp',
  'base/sync.cpp',
  'objects/resources.cpp',
  'objects/watches.cpp',
  'registry/acyclic_graph.cpp',
  'registry/catalog.cpp',
  'registry/datatypes.cpp',
  'registry/names.cpp',
  'registry/providers.cpp',
  'registry/registry.cpp',
  'registry/variables.cpp',
  'sources/counters.cpp',
  'sources/levels.cpp',
  'sources/source.cpp',
  'tools/binding.cpp',
  'tools/controls.cpp',
  'tools/initialisation.cpp',
  'tools/meters.cpp',
  'tools/sessions.cpp',
)

subdir('events')
