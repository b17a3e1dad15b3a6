python_reader_source = files('python.c')
layer_sources = python_reader_source + files(
  'bursts.c',
  'callers.c',
  'calls.c',
  'commands.c',
  'entry.c',
  'extensions.c',
  'frequent.c',
  'hooks.c',
  'layer.c',
  'memory.c',
  'names.c',
  'objects.c',
  'pending.c',
  'profiling.c',
  'queues.c',
  'spool.c',
  'stack.c',
  'waits.c',
)

# A call's way through the recorder crosses many small functions of several files.
whole_program = compiler.get_id() == 'gcc' ? ['-flto', '-flto-partition=one'] : []

# It links no loader: the program's own is the one to use.
trace_layer = shared_module(
  'cllatency-layer',
  layer_sources,
  link_with: device_lib,
  c_args: whole_program,
  link_args: ['-Wl,-z,nodelete', whole_program],
  dependencies: [wire_dep, opencl_headers_dep],
  gnu_symbol_visibility: 'hidden',
  implicit_include_directories: false,
  override_options: ['b_asneeded=true'],
  install: true,
  install_dir: helper_folder,
)
