cli_lib = static_library(
  'cli',
  files(
    'ab.c',
    'arguments.c',
    'check.c',
    'commands.c',
    'compare.c',
    'comparing.c',
    'counterparts.c',
    'list.c',
    'measuring.c',
    'output.c',
    'progress.c',
    'report.c',
    'run.c',
    'saving.c',
    'trace.c',
    has_tracer ? 'trace_linux.c' : 'trace_unsupported.c',
  ),
  dependencies: [reporter_dep, sweep_dep],
  kwargs: internal,
)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [reporter_dep, sweep_dep])
