model_lib = static_library(
  'model',
  files(
    '../experiments/catalog.c',
    '../experiments/estimates.c',
    '../experiments/parameter.c',
    '../experiments/pipeline/steps.c',
    'comparison.c',
    'identity.c',
    'job.c',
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
