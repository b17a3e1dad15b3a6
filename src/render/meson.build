subdir('export')
subdir('html')
subdir('text')

render_lib = static_library(
  'render',
  files(
    'formats.c',
    'trace/host_tracks.c',
    'trace/page.c',
    'trace/perfetto.c',
    'wording/comparison.c',
    'wording/digest.c',
    'wording/escape.c',
    'wording/facts.c',
    'wording/headline.c',
    'wording/history.c',
    'wording/lineup.c',
    'wording/report.c',
    'wording/subjects.c',
  ),
  export_sources,
  html_sources,
  text_sources,
  dependencies: reporter_dep,
  kwargs: internal,
)
render_dep = declare_dependency(
  link_with: render_lib,
  dependencies: reporter_dep,
)
