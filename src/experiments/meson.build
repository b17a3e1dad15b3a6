# A folder has spec.c and findings.c, which need no OpenCL, and measure.c.
folders = ['arrival', 'cold', 'gap', 'grid', 'idle', 'launch', 'observer', 'one_core']
folders += ['pipeline', 'sync']

spec_sources = files(
  'catalog.c',
  'controls.c',
  'declare.c',
  'findings.c',
  'parameter.c',
  'phases.c',
  'pipeline/steps.c',
)
measure_sources = files(
  'measure.c',
  'pipeline/measure_held_work.c',
  'probes/delay.c',
  'probes/host_memory.c',
  'probes/scale.c',
  'probes/speed.c',
  'probes/waits.c',
  'runner.c',
)
foreach folder : folders
  spec_sources += files(folder / 'spec.c', folder / 'findings.c')
  measure_sources += files(folder / 'measure.c')
endforeach

specs_lib = static_library('specs', spec_sources, dependencies: findings_dep, kwargs: internal)
specs_dep = declare_dependency(link_with: specs_lib, dependencies: findings_dep)

measure_deps = [specs_dep, device_dep]
measure_lib = static_library('measure', measure_sources, dependencies: measure_deps, kwargs: internal)
measure_dep = declare_dependency(link_with: measure_lib, dependencies: measure_deps)
