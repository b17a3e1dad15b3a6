public_include = include_directories('../../include')
version_script = meson.current_source_dir() / 'cllatency.map'

library = shared_library(
  'cllatency',
  files('fields.c', 'files.c', 'measure.c', 'session.c', 'trace.c'),
  include_directories: public_include,
  dependencies: [serve_dep, sweep_dep, store_dep, compare_dep, trace_handover_dep],
  link_args: host_machine.system() == 'linux' ? ['-Wl,--version-script=' + version_script] : [],
  link_depends: version_script,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
library_dep = declare_dependency(link_with: library, include_directories: public_include)
install_headers('../../include/cllatency.h')
import('pkgconfig').generate(library, description: 'Measures the launch latency of OpenCL devices')
