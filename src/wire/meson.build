wire_lib = static_library(
  'wire',
  files('decode.c', 'encode.c'),
  dependencies: model_dep,
  kwargs: internal,
)
wire_dep = declare_dependency(link_with: wire_lib, dependencies: model_dep)
