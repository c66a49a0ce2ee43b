handler_files = [
  'collectives',
  'communicators',
  'completion',
  'datatypes',
  'files',
  'lifecycle',
  'one_sided',
  'point_to_point',
  'small_objects',
]

list_files = []
foreach name : ['counted', 'library', 'symbols', 'tools', 'tool_prototypes'] + handler_files
  list_files += name + '.inc'
endforeach
function_lists = custom_target(
  input: [
    'generate.py',
    'table.txt',
    '../../include/mpit/mpi.h',
    '../../include/mpit/mpi_t.h',
    '../../include/mpit/mpi_t_events.h',
  ],
  output: list_files,
  command: [python, '@INPUT0@', '@OUTDIR@', '@INPUT1@', '@INPUT2@', '@INPUT3@', '@INPUT4@'],
)
