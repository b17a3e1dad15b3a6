store_lib = static_library(
  'store',
  files('claims.c', 'content.c', 'reading.c', 'writing.c'),
  dependencies: reporter_dep,
  kwargs: internal,
)
store_dep = declare_dependency(link_with: store_lib, dependencies: reporter_dep)
