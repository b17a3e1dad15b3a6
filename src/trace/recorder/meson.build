layer_sources = files(
  'bursts.c',
  'callers.c',
  'calls.c',
  'commands.c',
  'events.c',
  'extensions.c',
  'init.c',
  'layer.c',
  'names.c',
  'pending.c',
  'profiling.c',
  'queues.c',
  'spool.c',
  'stacks.c',
  'waits.c',
)

# It links no loader: the program's own is the one to use.
trace_layer = shared_module(
  'cllatency-layer',
  layer_sources,
  link_with: device_lib,
  link_args: ['-Wl,-z,nodelete'],
  dependencies: [wire_dep, opencl_headers_dep],
  gnu_symbol_visibility: 'hidden',
  implicit_include_directories: false,
  override_options: ['b_asneeded=true'],
  install: true,
  install_dir: helper_folder,
)

# It goes into programs that carry no sanitizer runtime, and its dlsym must end in a jump.
trace_preload = shared_module(
  'cllatency-preload',
  files('preload.c', 'preload_dlsym.c', 'preload_lookup.c'),
  c_args: ['-O2', '-foptimize-sibling-calls', '-fno-sanitize=all'],
  link_args: ['-Wl,-Bsymbolic-functions'],
  dependencies: [common_dep, opencl_headers_dep],
  gnu_symbol_visibility: 'hidden',
  implicit_include_directories: false,
  override_options: ['b_sanitize=none', 'b_coverage=false', 'b_lto=false'],
  install: true,
  install_dir: helper_folder,
)
