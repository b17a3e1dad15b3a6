collection_lib = static_library(
  'collection',
  files('factors.c', 'history.c', 'lineup.c', 'ratio.c', 'steps.c', 'subjects.c'),
  dependencies: analysis_dep,
  kwargs: internal,
)
collection_dep = declare_dependency(link_with: collection_lib, dependencies: analysis_dep)
