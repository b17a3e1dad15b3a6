kernel_sources = configuration_data()
foreach name : ['arrive', 'copy', 'delay', 'empty']
  source = import('fs').read(name + '.cl')
  kernel_sources.set(name, source.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n'))
endforeach
configure_file(input: 'sources.h.in', output: 'kernel_sources.h', configuration: kernel_sources)
kernel_include = include_directories('.')
