# mpit_prefix.h renames every symbol that libmpit's headers declare; <mpit.h> includes it.
fs = import('fs')
names = ['mpit_thread_cells']
foreach header : ['mpit.h', 'mpit/provider.h', 'mpit/events.h', 'mpit/backend.h']
  foreach word : fs.read(meson.project_source_root() / 'include' / header).split()
    parts = word.strip('*').split('(')
    if parts.length() > 1 and parts[0].startswith('mpit_') and parts[0] != 'mpit_start_tool'
      names += parts[0]
    elif parts.length() > 1 and parts[0] == 'MPIT_FUNCTION' and parts[1] != 'name,'
      names += ['MPIT_' + parts[1].strip(','), 'PMPIT_' + parts[1].strip(',')]
    endif
  endforeach
endforeach

renames = configuration_data()
foreach name : names
  renames.set(name, symbol_prefix + name)
endforeach
configure_file(output: 'mpit_prefix.h', configuration: renames, install_dir: get_option('includedir'))

prefix_args = ['-DMPIT_PREFIXED_SYMBOLS']
prefix_headers = include_directories('.')
