serve_lib = static_library('serve', 'serve.c', dependencies: [measure_dep, wire_dep], kwargs: internal)
serve_dep = declare_dependency(link_with: serve_lib, dependencies: [measure_dep, wire_dep])

worker = executable(
  'cllatency-worker',
  files('main.c', 'neighbour.c'),
  dependencies: serve_dep,
  install: true,
  install_dir: helper_folder,
)
