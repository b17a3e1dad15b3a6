model_lib = static_library(
  'model',
  files(
    'budget.c',
    'catalog.c',
    'estimates.c',
    'identity.c',
    'job.c',
    'parameter.c',
    'pipeline_steps.c',
    'plan.c',
    'profile.c',
    'properties.c',
    'recording.c',
    'report.c',
    'result.c',
    'settings.c',
    'shape.c',
  ),
  dependencies: base_dep,
  kwargs: internal,
)
model_dep = declare_dependency(link_with: model_lib, dependencies: base_dep)
