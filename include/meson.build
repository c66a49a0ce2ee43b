public_headers = include_directories('.')
install_headers('mpit.h')
install_subdir('mpit', install_dir: get_option('includedir'))
