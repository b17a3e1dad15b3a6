text_sources = files(
  'answers.c',
  'comparison.c',
  'digest.c',
  'layout.c',
  'ranking.c',
  'report.c',
  'results.c',
  'scan.c',
  'trace.c',
)
