trace_analysis_lib = static_library(
  'trace-analysis',
  files(
    'analysis/audit.c',
    'analysis/builder.c',
    'analysis/device.c',
    'analysis/findings.c',
    'analysis/names.c',
    'analysis/report.c',
    'analysis/scale.c',
    'analysis/timeline.c',
  ),
  dependencies: findings_dep,
  kwargs: internal,
)
trace_analysis_dep = declare_dependency(link_with: trace_analysis_lib, dependencies: findings_dep)

trace_handover_deps = [measure_dep, trace_analysis_dep]
trace_handover_lib = static_library(
  'trace-handover',
  'handover/handover.c',
  dependencies: trace_handover_deps,
  kwargs: internal,
)
trace_handover_dep = declare_dependency(
  link_with: trace_handover_lib,
  dependencies: trace_handover_deps,
)

trace_launch_dep = declare_dependency()
if has_tracer
  subdir('recorder')
  trace_launch_lib = static_library(
    'trace-launch',
    files('launch/spool_reader.c', 'launch/tracing.c'),
    dependencies: [sweep_dep, trace_analysis_dep],
    kwargs: internal,
  )
  trace_launch_dep = declare_dependency(
    link_with: trace_launch_lib,
    dependencies: [sweep_dep, trace_analysis_dep],
  )
endif
