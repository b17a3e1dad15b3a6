# Needs no driver and no cmocka. .dev/windows.sh runs it under Wine.
windows_test = executable(
  'test-windows',
  files('main.c', 'test_adapter.c', 'test_child.c', 'test_file.c', 'test_machine.c'),
  dependencies: base_dep,
)
test('windows', windows_test, timeout: 120)
