base_sources = files(
  'arena.c',
  'error.c',
  'list.c',
  'number.c',
  'os/cpu_list.c',
  'os/folder.c',
  'os/path.c',
  'os/utc.c',
  'quantile.c',
  'string.c',
  'text.c',
  'utf8.c',
)
os_parts = ['child', 'clock', 'file', 'folder', 'machine', 'process', 'replace', 'terminal']
os_parts += on_windows ? ['adapter', 'pipe', 'system'] : ['posix', 'watchers']
os_parts += has_tracer ? ['program', 'timed_run'] : []
foreach part : os_parts
  base_sources += files('os' / (on_windows ? 'win32' : 'posix') / part + '.c')
endforeach

base_lib = static_library('base', base_sources, dependencies: common_dep, kwargs: internal)
base_dep = declare_dependency(link_with: base_lib, dependencies: common_dep)
