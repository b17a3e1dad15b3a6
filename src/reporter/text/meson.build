text_sources = files(
  'answers.c',
  'comparison.c',
  'layout.c',
  'report.c',
  'results.c',
  'trace.c',
)
