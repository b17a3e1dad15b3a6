cli_lib = static_library(
  'cli',
  files(
    'ab.c',
    'arguments.c',
    'check.c',
    'commands.c',
    'compare.c',
    'comparing.c',
    'list.c',
    'output.c',
    'plan_options.c',
    'progress.c',
    'report.c',
    'run.c',
    'scan.c',
    'trace.c',
    has_tracer ? 'trace_linux.c' : 'trace_unsupported.c',
  ),
  dependencies: [session_dep, trace_launch_dep],
  kwargs: internal,
)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [session_dep, trace_launch_dep])
