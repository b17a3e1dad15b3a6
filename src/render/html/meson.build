# One literal a line, because compilers limit the length of each.
page_assets = configuration_data()
foreach name : ['css', 'js']
  source = import('fs').read('page.' + name).replace('\r', '')
  page_assets.set(name, source.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n"\n"'))
endforeach
configure_file(input: 'assets.h.in', output: 'assets.h', configuration: page_assets)
