worker = executable(
  'cllatency-worker',
  'main.c',
  dependencies: [experiments_dep, wire_dep],
  install: true,
  install_dir: helper_folder,
)
