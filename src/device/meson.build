device_lib = static_library(
  'device',
  files('bench.c', 'copy.c', 'delay.c', 'describe.c', 'enumerate.c', 'host_memory.c'),
  files('kernel.c', 'opencl.c', 'waits.c'),
  include_directories: kernel_include,
  dependencies: [model_dep, opencl_dep],
  kwargs: internal,
)
device_dep = declare_dependency(link_with: device_lib, dependencies: [model_dep, opencl_dep])
