project(
  'cllatency',
  'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'] + (
    meson.version().version_compare('>=0.63') ? ['pkgconfig.relocatable=true'] : []
  ),
)

compiler = meson.get_compiler('c')
on_windows = host_machine.system() == 'windows'
add_project_arguments(
  compiler.get_supported_arguments(
    '-Wconversion',
    '-Wdouble-promotion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-overlength-strings',
    # Fused operations would give other statistics on other processors.
    '-ffp-contract=off',
  ),
  '-D_GNU_SOURCE',
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DCLLATENCY_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)
if on_windows
  add_project_arguments(
    # MinGW's isnan and isfinite narrow their argument in a branch that is never taken.
    compiler.get_supported_arguments('-Wno-float-conversion', '/utf-8'),
    '-D_WIN32_WINNT=0x0A00',
    '-D_CRT_RAND_S',
    '-D_CRT_SECURE_NO_WARNINGS',
    language: 'c',
  )
endif

opencl_dep = dependency('OpenCL', include_type: 'system')
opencl_headers_dep = opencl_dep.partial_dependency(compile_args: true, includes: true)
cjson_dep = dependency('libcjson', include_type: 'system')
common_dep = declare_dependency(
  include_directories: include_directories('src'),
  dependencies: on_windows ? [] : [
    compiler.find_library('m', required: false),
    compiler.find_library('dl', required: false),
    dependency('threads'),
  ],
)
# A source folder on the include path would let base/string.h hide the system's.
internal = {'pic': true, 'gnu_symbol_visibility': 'hidden', 'implicit_include_directories': false}
helper_folder = on_windows ? get_option('bindir') : get_option('libexecdir') / 'cllatency'
references_folder = get_option('datadir') / 'cllatency/references'
prefix_from_bin = ''
foreach level : get_option('bindir').split('/')
  prefix_from_bin += '../'
endforeach
has_tracer = host_machine.system() == 'linux'

subdir('cl_kernels')
subdir('src')
program = executable('cllatency', 'src/cli/main.c', dependencies: cli_dep, install: true)
subdir('data')
if get_option('tests')
  subdir(on_windows ? 'tests/windows' : 'tests')
endif
