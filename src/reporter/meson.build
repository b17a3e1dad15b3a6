subdir('html')

reporter_lib = static_library(
  'reporter',
  files(
    'anonymize/anonymize.c',
    'anonymize/pseudonym.c',
    'export/chrome_trace.c',
    'export/comparison_markdown.c',
    'export/csv.c',
    'export/gbench.c',
    'export/junit.c',
    'export/markdown.c',
    'formats.c',
    'json/parse.c',
    'json/read.c',
    'json/report_check.c',
    'json/report_file.c',
    'json/write.c',
    'text/comparison.c',
    'text/layout.c',
    'text/report.c',
    'text/results.c',
    'text/trace.c',
    'wording/comparison.c',
    'wording/escape.c',
    'wording/facts.c',
    'wording/report.c',
  ),
  html_sources,
  dependencies: [findings_dep, cjson_dep],
  kwargs: internal,
)
reporter_dep = declare_dependency(link_with: reporter_lib, dependencies: [findings_dep, cjson_dep])
