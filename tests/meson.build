subdir('sim')
foreach folder : ['unit', 'compare', 'library', 'trace', 'bench', 'e2e']
  if import('fs').exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
