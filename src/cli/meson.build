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
    'trace.c',
    has_tracer ? 'trace_linux.c' : 'trace_unsupported.c',
  ),
  dependencies: [store_dep, sweep_dep],
  kwargs: internal,
)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [store_dep, sweep_dep])
