collection_lib = static_library(
  'collection',
  files(
    'collection.c',
    'factors.c',
    'history.c',
    'missing.c',
    'names.c',
    'ratio.c',
    'ratio_table.c',
    'steps.c',
    'subjects.c',
    'summary.c',
    'trace_answer.c',
    'trace_totals.c',
  ),
  dependencies: specs_dep,
  kwargs: internal,
)
collection_dep = declare_dependency(link_with: collection_lib, dependencies: specs_dep)
