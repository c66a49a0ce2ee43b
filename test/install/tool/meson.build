project('tool', 'c')
executable('provider', 'provider.c', dependencies: dependency('mpit', allow_fallback: true))
