analysis_lib = static_library(
  'analysis',
  files('assemble.c', 'audit.c', 'clocks.c', 'derive.c', 'event_columns.c'),
  files('matching.c', 'summary.c', 'trust.c'),
  files('statistics/levels.c', 'statistics/shift.c', 'statistics/slope.c', 'statistics/student.c'),
  dependencies: model_dep,
  kwargs: internal,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: model_dep)
