if host_machine.system() != 'linux'
  subdir_done()
endif

executable(
  'bare-loop',
  files(
    'bare/arrival.c',
    'bare/costs.c',
    'bare/delay.c',
    'bare/device.c',
    'bare/gap.c',
    'bare/launch.c',
    'bare/main.c',
    'bare/pipeline.c',
    'bare/round_trips.c',
    'bare/support.c',
    'bare/sync.c',
    'bare/transfer.c',
    'bare/waiting.c',
  ),
  dependencies: [opencl_dep, dependency('threads'), sim_dl_dep],
)

executable(
  'twins',
  files('bare/device.c', 'bare/support.c', 'twins/held_out.c', 'twins/main.c', 'twins/tuning.c'),
  dependencies: opencl_dep,
)

# It is preloaded into programs that carry no sanitizer runtime and no OpenCL loader.
slow_driver = shared_module(
  'slow-driver',
  files('slow_driver.c'),
  dependencies: [opencl_headers_dep, dependency('threads'), sim_dl_dep],
  override_options: ['b_sanitize=none'],
)
