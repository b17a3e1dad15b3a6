trace_analysis_lib = static_library(
  'trace-analysis',
  files(
    'analysis/account.c',
    'analysis/builder.c',
    'analysis/calls.c',
    'analysis/command_types.c',
    'analysis/commands.c',
    'analysis/device.c',
    'analysis/findings/sites.c',
    'analysis/findings/findings.c',
    'analysis/findings/objects.c',
    'analysis/findings/kernels.c',
    'analysis/findings/queues.c',
    'analysis/findings/rules.c',
    'analysis/findings/shares.c',
    'analysis/findings/transfers.c',
    'analysis/gains.c',
    'analysis/loop/loop.c',
    'analysis/loop/mend.c',
    'analysis/loop/names.c',
    'analysis/loop/period.c',
    'analysis/loop/translate.c',
    'analysis/notes.c',
    'analysis/pattern.c',
    'analysis/placement.c',
    'analysis/report.c',
    'analysis/shares.c',
    'analysis/span.c',
    'analysis/stamps.c',
    'analysis/steady.c',
    'analysis/steps.c',
    'analysis/timeline.c',
    'analysis/waits.c',
  ),
  dependencies: [findings_dep, workload_dep],
  kwargs: internal,
)
trace_analysis_dep = declare_dependency(link_with: trace_analysis_lib, dependencies: [findings_dep, workload_dep])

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
    files(
      'launch/playing.c',
      'launch/sites.c',
      'launch/spool_reader.c',
      'launch/symbols.c',
      'launch/tracing.c',
    ),
    dependencies: [compare_dep, sweep_dep, trace_analysis_dep],
    kwargs: internal,
  )
  trace_launch_dep = declare_dependency(
    link_with: trace_launch_lib,
    dependencies: [compare_dep, sweep_dep, trace_analysis_dep],
  )
endif
