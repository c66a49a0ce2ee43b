private_headers = include_directories('.')

subdir('support')
subdir('core')
subdir('api')
if with_layer
  # For the parts that no user links with.
  private_libdir = get_option('libdir') / 'mpit'
  hwloc_dep = dependency('hwloc', version: '>=2.5', include_type: 'system')

  subdir('functions')
  subdir('measurement')
  subdir('adapter/abi')
  subdir('adapter')
  subdir('loader')
  subdir('format')
  subdir('recorder')
endif
