scan_lib = static_library(
  'scan',
  files(
    'fitting.c',
    'known_settings.c',
    'ranking.c',
    'results.c',
    'scan.c',
    'settings.c',
    'shape.c',
    'variants.c',
  ),
  dependencies: compare_dep,
  kwargs: internal,
)
scan_dep = declare_dependency(link_with: scan_lib, dependencies: compare_dep)
