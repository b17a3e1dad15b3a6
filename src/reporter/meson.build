subdir('export')
subdir('html')
subdir('text')

reporter_lib = static_library(
  'reporter',
  files(
    'anonymize/anonymize.c',
    'anonymize/pseudonym.c',
    'formats.c',
    'json/parse.c',
    'json/read.c',
    'json/report_check.c',
    'json/report_file.c',
    'json/upgrade.c',
    'json/write.c',
    'trace/answer.c',
    'trace/host_tracks.c',
    'trace/page.c',
    'trace/perfetto.c',
    'trace/totals.c',
    'wording/answers.c',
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
  dependencies: [specs_dep, cjson_dep],
  kwargs: internal,
)
reporter_dep = declare_dependency(link_with: reporter_lib, dependencies: [specs_dep, cjson_dep])
