store_lib = static_library(
  'store',
  files('claims.c', 'content.c', 'keeping.c', 'reading.c', 'references.c', 'secret.c'),
  files('workloads.c', 'writing.c'),
  c_args: '-DREFERENCES_FROM_BIN="@0@"'.format(prefix_from_bin + references_folder),
  dependencies: render_dep,
  kwargs: internal,
)
store_dep = declare_dependency(link_with: store_lib, dependencies: render_dep)
