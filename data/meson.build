fs = import('fs')
data_folder = get_option('datadir')
doc_folder = data_folder / 'doc/cllatency'

foreach file, folder : {
  '../LICENSE': doc_folder,
  '../README.md': doc_folder,
  'comparison.schema.json': data_folder / 'cllatency',
  'report.schema.json': data_folder / 'cllatency',
}
  if fs.exists(file)
    install_data(file, install_dir: folder)
  endif
endforeach
install_subdir('../docs', install_dir: doc_folder)

if not on_windows
  install_man(
    configure_file(
      input: 'packaging/cllatency.1.in',
      output: 'cllatency.1',
      configuration: {'VERSION': meson.project_version()},
    ),
  )
  install_data(
    'packaging/completion.sh',
    rename: 'cllatency',
    install_dir: data_folder / 'bash-completion/completions',
  )
endif
