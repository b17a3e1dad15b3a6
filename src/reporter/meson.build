subdir('html')

reporter_lib = static_library(
  'reporter',
  files(
    'anonymize.c',
    'chrome_trace.c',
    'csv.c',
    'escape.c',
    'event_rows.c',
    'facts.c',
    'formats.c',
    'gbench.c',
    'json_read.c',
    'json_text.c',
    'json_write.c',
    'layout.c',
    'markdown.c',
    'pseudonym.c',
    'report_check.c',
    'report_file.c',
    'text.c',
    'text_results.c',
    'text_trace.c',
    'wording.c',
  ),
  html_sources,
  dependencies: [findings_dep, cjson_dep],
  kwargs: internal,
)
reporter_dep = declare_dependency(link_with: reporter_lib, dependencies: [findings_dep, cjson_dep])
