reporter_lib = static_library(
  'reporter',
  files(
    'anonymize/anonymize.c',
    'anonymize/pseudonym.c',
    'anonymize/sentences.c',
    'anonymize/siphash.c',
    'json/parse.c',
    'json/read.c',
    'json/report_check.c',
    'json/report_file.c',
    'json/upgrade.c',
    'json/write.c',
  ),
  dependencies: [model_dep, cjson_dep],
  kwargs: internal,
)
reporter_dep = declare_dependency(link_with: reporter_lib, dependencies: [model_dep, cjson_dep])
