session_lib = static_library(
  'session',
  files('ab.c', 'check.c', 'counterparts.c', 'loading.c', 'rounds.c', 'session.c'),
  files('scan/fitting.c', 'scan/known_settings.c', 'scan/results.c', 'scan/scan.c'),
  files('scan/settings.c', 'scan/variants.c'),
  has_tracer ? files('ab_program.c', 'program_report.c') : [],
  dependencies: [compare_dep, store_dep, sweep_dep],
  kwargs: internal,
)
session_dep = declare_dependency(link_with: session_lib, dependencies: [compare_dep, store_dep, sweep_dep])
