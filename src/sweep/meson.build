program_suffix = host_machine.system() == 'windows' ? '.exe' : ''

sweep_lib = static_library(
  'sweep',
  files('device_run.c', 'discovery.c', 'drivers.c', 'launcher.c'),
  files('process.c', 'sweep.c', 'turns.c', 'watchdog.c'),
  c_args: [
    '-DHELPERS_FROM_BIN="@0@"'.format(prefix_from_bin + helper_folder),
    '-DWORKER_FILE_NAME="cllatency-worker@0@"'.format(program_suffix),
  ],
  dependencies: [plan_dep, wire_dep],
  kwargs: internal,
)
sweep_dep = declare_dependency(link_with: sweep_lib, dependencies: [plan_dep, wire_dep])
