compare_lib = static_library(
  'compare',
  files(
    'allowance.c',
    'compare.c',
    'counterparts.c',
    'fleet.c',
    'judge.c',
    'obstacles.c',
    'pair.c',
    'peers.c',
    'phases.c',
    'shift.c',
    'side.c',
    'student.c',
    'subjects.c',
  ),
  dependencies: [store_dep, sweep_dep],
  kwargs: internal,
)
compare_dep = declare_dependency(link_with: compare_lib, dependencies: [store_dep, sweep_dep])
