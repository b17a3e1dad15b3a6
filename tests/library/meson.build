# tests/e2e/test_library.py runs it on the simulated driver, whose clock asks for this prefix.
executable(
  'virtual-library-test',
  'test_library.c',
  include_directories: include_directories('../unit'),
  link_with: unit_support,
  dependencies: [library_dep, opencl_dep, base_dep, cmocka_dep],
)
