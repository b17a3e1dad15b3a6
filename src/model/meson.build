model_lib = static_library(
  'model',
  files(
    'comparison.c',
    'driver.c',
    'identity.c',
    'job.c',
    'plan.c',
    'profile.c',
    'properties.c',
    'recording.c',
    'report.c',
    'result.c',
    'scan.c',
    'site.c',
    'settings.c',
    'shape.c',
    'summary.c',
    'workload.c',
  ),
  dependencies: base_dep,
  kwargs: internal,
)
model_dep = declare_dependency(link_with: model_lib, dependencies: base_dep)
