if not has_tracer
  subdir_done()
endif

client_deps = [opencl_dep, dependency('threads')]
client_support = files('../bench/bare/device.c', '../bench/bare/support.c')
client_sources = [files('commands.c', 'habits.c', 'loops.c', 'program.c'), client_support]

client_lib = static_library('traced-program', client_sources, pic: true, dependencies: client_deps)
executable('traced-program', link_whole: client_lib, dependencies: client_deps)
shared_module('traced-module', link_whole: client_lib, dependencies: client_deps)

# One program, with OpenCL's functions from each of the places that they can come from.
opener_deps = [opencl_headers_dep, common_dep]
forwarder = shared_library('forwarder', 'forwarder.c', dependencies: opener_deps)
shared_module('plain-loader', 'plain_loader.c', dependencies: opener_deps)
executable('opener', 'opener.c', dependencies: opener_deps)
executable(
  'opener-linked',
  'opener.c',
  link_args: '-Wl,--no-as-needed',
  dependencies: [opencl_dep, common_dep],
)
executable(
  'opener-forwarded',
  'opener.c',
  link_with: forwarder,
  link_args: ['-Wl,--no-as-needed', forwarder.full_path()],
  dependencies: opener_deps,
)
executable(
  'opener-static',
  ['opener.c', 'plain_loader.c'],
  export_dynamic: true,
  dependencies: opener_deps,
)

executable(
  'handing-over',
  'handing_over.c',
  objects: client_lib.extract_objects(client_support),
  dependencies: [opencl_dep, library_dep],
)

shared_module(
  'python-stack',
  ['python_stack.c', python_reader_source],
  dependencies: [wire_dep, dependency('threads')],
)

thread_sanitizer = ['-fsanitize=thread']
if get_option('b_sanitize') == 'none' and compiler.has_multi_link_arguments(thread_sanitizer)
  executable(
    'traced-program-tsan',
    client_sources,
    c_args: thread_sanitizer,
    link_args: thread_sanitizer,
    dependencies: client_deps,
  )
  shared_module(
    'cllatency-layer-tsan',
    layer_sources,
    c_args: thread_sanitizer,
    link_args: thread_sanitizer,
    link_with: device_lib,
    dependencies: [wire_dep, opencl_headers_dep],
    gnu_symbol_visibility: 'hidden',
  )
endif
