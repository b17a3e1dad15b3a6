# One literal a line, because compilers limit the length of each.
program = import('fs').read('c/parts.c.in').replace('\r', '')
program = program.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n"\n"')
configure_file(input: 'c/parts.h.in', output: 'program_parts.h', configuration: {'program': program})

workload_lib = static_library(
  'workload',
  files(
    'c/program.c',
    'c/steps.c',
    'c/words.c',
    'check.c',
    'iteration.c',
    'resize.c',
    'scalar.c',
    'source.c',
    'workload.c',
  ),
  dependencies: model_dep,
  kwargs: internal,
)
workload_dep = declare_dependency(link_with: workload_lib, dependencies: model_dep)
