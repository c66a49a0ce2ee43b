page_files = custom_target('page-files',
  input: ['page/embed.py', 'page/page.html', 'page/page.css', 'page/elements.js', 'page/charts.js',
    'page/heat_map.js', 'page/page.js', get_option('chartjs')],
  output: 'page_files.cpp',
  command: [python, '@INPUT0@', '@OUTPUT@', 'html', '@INPUT1@', 'style', '@INPUT2@',
    'elements', '@INPUT3@', 'charts', '@INPUT4@', 'heat_map', '@INPUT5@', 'script', '@INPUT6@',
    'chart_library', '@INPUT7@'],
)
