# A folder has spec.c, which needs no OpenCL, and measure.c.
folders = ['arguments', 'arrival', 'cold', 'contention', 'gap', 'grid', 'idle', 'launch', 'objects']
folders += ['observer', 'one_core', 'pipeline', 'soak', 'sync', 'transfer', 'waiting', 'workload']

spec_sources = files('catalog.c', 'declare.c', 'parameter.c', 'pipeline/steps.c', 'soak/period.c')
measure_sources = files(
  'measure.c',
  'measure_controls.c',
  'probes/delay.c',
  'probes/host_memory.c',
  'probes/order.c',
  'probes/scale.c',
  'probes/speed.c',
  'probes/waits.c',
  'runner.c',
  'workload/measure_arguments.c',
  'workload/measure_buffers.c',
  'workload/measure_launches.c',
  'workload/measure_setup.c',
  'workload/measure_steps.c',
)
foreach folder : folders
  spec_sources += files(folder / 'spec.c')
  measure_sources += files(folder / 'measure.c')
endforeach

spec_deps = [findings_dep, workload_dep]
specs_lib = static_library('specs', spec_sources, dependencies: spec_deps, kwargs: internal)
specs_dep = declare_dependency(link_with: specs_lib, dependencies: spec_deps)

measure_deps = [specs_dep, device_dep]
measure_lib = static_library('measure', measure_sources, dependencies: measure_deps, kwargs: internal)
measure_dep = declare_dependency(link_with: measure_lib, dependencies: measure_deps)
