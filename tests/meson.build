# Each folder named after one of src/ holds its tests: test_*.c on cmocka, and test_*.py, which run
# the programs. sim/, programs/, support/ and data/ are what they use.
subdir('sim')
subdir('programs')
subdir('bench')

cmocka_dep = dependency(
  'cmocka',
  include_type: 'system',
  not_found_message: 'The tests need cmocka; -Dtests=false builds without them.',
)
support_dep = declare_dependency(
  link_with: static_library('support', 'support/support.c', dependencies: [base_dep, cmocka_dep]),
  include_directories: include_directories('support'),
  dependencies: [base_dep, cmocka_dep],
)

python = find_program('/usr/bin/python3', 'python3')
list_files = 'import glob, sys; print(*sorted(glob.glob(sys.argv[2], root_dir=sys.argv[1])))'
list_tests = [python, '-c', list_files, meson.current_source_dir()]

foreach file : run_command(list_tests, '*/test_*.c', check: true).stdout().split()
  if file.split('/')[0] in ['api', 'windows']
    continue
  endif
  name = file.replace('/test_', '/').replace('.c', '')
  test(
    name,
    executable('test-' + name.replace('/', '-'), file, dependencies: [support_dep, cli_dep]),
    env: {'CLLATENCY_KEPT_REPORT': meson.current_source_dir() / 'data/format-1.json'},
    suite: 'unit',
    timeout: 120,
  )
endforeach

# api/test_library.py runs them on the simulated driver, whose clock asks for this prefix.
foreach name : ['library', 'side_effects']
  executable(
    'virtual-@0@-test'.format(name.replace('_', '-')),
    'api/test_@0@.c'.format(name),
    dependencies: [support_dep, library_dep, opencl_dep],
  )
endforeach

# These read files and spools, or run inside a user's program, so CI runs them under sanitizers too.
input_tests = [
  'cli/test_run.py',
  'compare/test_compare.py',
  'compare/test_folders.py',
  'compare/test_peers.py',
  'reporter/test_anonymize.py',
  'render/test_collections.py',
  'reporter/test_reading.py',
  'reporter/test_releases.py',
  'trace/test_advice.py',
  'trace/test_host.py',
  'trace/test_recorder.py',
  'workload/test_files.py',
]

# install/, vendors/ and windows/ need more packages, and have scripts of their own in .dev/.
foreach file : run_command(list_tests, '*/test_*.py', check: true).stdout().split()
  if file.split('/')[0] not in ['install', 'vendors', 'windows']
    test(
      file.replace('test_', '').replace('.py', ''),
      python,
      args: ['-B', '-m', 'unittest', file.split('/')[1]],
      workdir: meson.current_source_dir() / file.split('/')[0],
      env: {
        'CLLATENCY_BUILD': meson.project_build_root(),
        'PYTHONPATH': meson.current_source_dir() / 'support',
      },
      suite: file in input_tests ? 'input' : 'e2e',
      timeout: 600,
    )
  endif
endforeach
