text_sources = files(
  'comparison.c',
  'layout.c',
  'report.c',
  'results.c',
  'trace.c',
)
