test(
  'shift',
  executable(
    'test-shift',
    'test_shift.c',
    link_with: unit_support,
    dependencies: [analysis_dep, cmocka_dep],
  ),
  suite: 'unit',
  timeout: 120,
)
