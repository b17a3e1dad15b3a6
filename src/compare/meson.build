compare_lib = static_library(
  'compare',
  files('comparable.c', 'compare.c', 'counts.c', 'fleet.c', 'outcome.c', 'pairing.c'),
  files('phases.c', 'ranking.c', 'reproduction.c', 'results.c', 'runs.c', 'sides.c'),
  files('collection/collection.c', 'collection/factors.c', 'collection/history.c'),
  files('collection/missing.c', 'collection/names.c'),
  files('collection/models.c', 'collection/references.c', 'collection/standing.c'),
  files('collection/ratio_table.c', 'collection/steps.c', 'collection/subjects.c'),
  files('collection/summary.c', 'collection/trace_answer.c', 'collection/trace_totals.c'),
  files('judge/estimate.c', 'judge/judge.c', 'judge/noise.c', 'judge/peers.c'),
  files('judge/verdict.c'),
  dependencies: plan_dep,
  kwargs: internal,
)
compare_dep = declare_dependency(link_with: compare_lib, dependencies: plan_dep)
