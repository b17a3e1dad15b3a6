plan_lib = static_library(
  'plan',
  files('budget.c', 'planner.c', 'probes.c'),
  dependencies: specs_dep,
  kwargs: internal,
)
plan_dep = declare_dependency(link_with: plan_lib, dependencies: specs_dep)
