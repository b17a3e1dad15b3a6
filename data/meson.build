data_folder = get_option('datadir')
doc_folder = data_folder / 'doc/cllatency'

install_data(
  'comparison.schema.json',
  'report.schema.json',
  'workload.schema.json',
  install_dir: data_folder / 'cllatency',
)
subdir('references')
install_data('../CHANGELOG.md', '../LICENSE', '../README.md', install_dir: doc_folder)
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
