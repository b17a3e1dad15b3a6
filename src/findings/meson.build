findings_lib = static_library(
  'findings',
  files('distribution.c', 'finder.c', 'siblings.c', 'validity.c'),
  dependencies: analysis_dep,
  kwargs: internal,
)
findings_dep = declare_dependency(link_with: findings_lib, dependencies: analysis_dep)
