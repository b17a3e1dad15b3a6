helpers_from_bin = ''
foreach level : get_option('bindir').split('/')
  helpers_from_bin += '../'
endforeach
program_suffix = host_machine.system() == 'windows' ? '.exe' : ''

tracing_sources = []
if has_tracer
  tracing_sources = files('../base/os/posix/program.c', '../base/os/posix/witness.c', 'spool_reader.c', 'tracing.c')
endif

sweep_lib = static_library(
  'sweep',
  files('device_run.c', 'discovery.c', 'drivers.c', 'helpers.c', 'sweep.c', 'worker.c'),
  tracing_sources,
  c_args: [
    '-DHELPERS_FROM_BIN="@0@"'.format(helpers_from_bin + helper_folder),
    '-DWORKER_FILE_NAME="cllatency-worker@0@"'.format(program_suffix),
  ],
  dependencies: [analysis_dep, wire_dep],
  kwargs: internal,
)
sweep_dep = declare_dependency(link_with: sweep_lib, dependencies: [analysis_dep, wire_dep])
