experiments_lib = static_library(
  'experiments',
  files(
    'cold.c',
    'controls.c',
    'experiment.c',
    'gap.c',
    'grid.c',
    'held_work.c',
    'idle.c',
    'launch.c',
    'observer.c',
    'phases.c',
    'pipeline.c',
    'probe_delay.c',
    'probe_scale.c',
    'probe_speed.c',
    'runner.c',
    'sync.c',
  ),
  dependencies: device_dep,
  kwargs: internal,
)
experiments_dep = declare_dependency(link_with: experiments_lib, dependencies: device_dep)
