store_lib = static_library(
  'store',
  files('claims.c', 'content.c', 'reading.c', 'secret.c', 'writing.c'),
  dependencies: render_dep,
  kwargs: internal,
)
store_dep = declare_dependency(link_with: store_lib, dependencies: render_dep)
