export_sources = files(
  'chrome_trace.c',
  'comparison_markdown.c',
  'csv.c',
  'gbench.c',
  'junit.c',
  'markdown.c',
  'markdown_digest.c',
  'markdown_syntax.c',
  'prometheus.c',
)
