analysis_lib = static_library(
  'analysis',
  files(
    'assemble.c',
    'audit.c',
    'caveats.c',
    'crossing.c',
    'derive.c',
    'event_columns.c',
    'event_rows.c',
    'grouping.c',
    'line_fit.c',
    'matching.c',
    'stamp_step.c',
    'summary.c',
    'trust.c',
  ),
  dependencies: model_dep,
  kwargs: internal,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: model_dep)
