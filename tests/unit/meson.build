cmocka_dep = dependency(
  'cmocka',
  include_type: 'system',
  not_found_message: 'The tests need cmocka; -Dtests=false builds without them.',
)
unit_support = static_library(
  'unit-support',
  'support.c',
  dependencies: [base_dep, cmocka_dep],
)

foreach suite : [
  'assemble',
  'audit',
  'base',
  'files',
  'findings',
  'identity',
  'mutation',
  'number',
  'plan',
  'reader',
  'statistics',
  'wire',
]
  test(
    suite,
    executable(
      'test-' + suite,
      'test_' + suite + '.c',
      link_with: unit_support,
      dependencies: [reporter_dep, wire_dep, cmocka_dep],
    ),
    env: {'CLLATENCY_KEPT_REPORT': meson.project_source_root() / 'tests/data/format-1.json'},
    suite: 'unit',
    timeout: 120,
  )
endforeach
