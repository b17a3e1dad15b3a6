analysis_lib = static_library(
  'analysis',
  files(
    'assemble.c',
    'audit.c',
    'derive.c',
    'event_columns.c',
    'line_fit.c',
    'stamp_step.c',
    'summary.c',
    'timeline.c',
    'trace_device.c',
    'trace_names.c',
    'trace_report.c',
    'trace_study.c',
    'trust.c',
  ),
  dependencies: model_dep,
  kwargs: internal,
)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: model_dep)
