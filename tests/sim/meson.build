sim_dl_dep = meson.get_compiler('c').find_library('dl', required: false)

sim_driver = shared_module(
  'cllatency-sim',
  files(
    'answer.c',
    'buffer.c',
    'burdens.c',
    'callbacks.c',
    'command.c',
    'config.c',
    'context.c',
    'delay.c',
    'device.c',
    'driver.c',
    'event.c',
    'faults.c',
    'host_memory.c',
    'host_time.c',
    'icd.c',
    'kernel.c',
    'keys.c',
    'launch.c',
    'platform.c',
    'program.c',
    'queue.c',
    'stamps.c',
    'timeline.c',
    'transfer.c',
    'values.c',
  ),
  c_args: ['-UCL_TARGET_OPENCL_VERSION', '-DCL_TARGET_OPENCL_VERSION=300'],
  dependencies: [opencl_headers_dep, dependency('threads'), sim_dl_dep],
  gnu_symbol_visibility: 'hidden',
)

# It is preloaded into programs that carry no sanitizer runtime, such as the shell.
sim_clock = shared_module(
  'cllatency-sim-clock',
  files('virtual_clock.c'),
  dependencies: sim_dl_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none'],
)

shared_module('cllatency-sim-disk', files('disk.c'), override_options: ['b_sanitize=none'])
