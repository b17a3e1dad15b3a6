findings_lib = static_library(
  'findings',
  files(
    'dispatch.c',
    'distribution.c',
    'findings.c',
    'gaps.c',
    'habits.c',
    'idle.c',
    'inquiry.c',
    'pipeline.c',
    'validity.c',
  ),
  dependencies: analysis_dep,
  kwargs: internal,
)
findings_dep = declare_dependency(link_with: findings_lib, dependencies: analysis_dep)
