session_lib = static_library(
  'session',
  files('session.c'),
  dependencies: [store_dep, sweep_dep],
  kwargs: internal,
)
session_dep = declare_dependency(link_with: session_lib, dependencies: [store_dep, sweep_dep])
