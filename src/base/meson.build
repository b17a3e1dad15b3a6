base_sources = files(
  'arena.c',
  'cpu_list.c',
  'error.c',
  'list.c',
  'number.c',
  'os/path.c',
  'quantile.c',
  'string.c',
  'text.c',
  'utc.c',
  'utf8.c',
)
os_parts = ['adapter', 'child', 'clock', 'environment', 'file', 'folder', 'library', 'machine']
os_parts += ['replace', 'terminal', 'thread', 'usage']
os_parts += on_windows ? ['parent', 'pipe', 'system'] : ['descriptor', 'janitor', 'signals', 'target']
os_parts += has_tracer ? ['program', 'timed_run', 'witness'] : []
foreach part : os_parts
  base_sources += files('os' / (on_windows ? 'win32' : 'posix') / part + '.c')
endforeach

base_lib = static_library('base', base_sources, dependencies: common_dep, kwargs: internal)
base_dep = declare_dependency(link_with: base_lib, dependencies: common_dep)
