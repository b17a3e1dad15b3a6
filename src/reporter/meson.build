reporter_lib = static_library(
  'reporter',
  files(
    'formats.c',
    'json_read.c',
    'json_text.c',
    'json_write.c',
    'layout.c',
    'report_check.c',
    'report_file.c',
    'text.c',
    'text_results.c',
    'wording.c',
  ),
  dependencies: [findings_dep, cjson_dep],
  kwargs: internal,
)
reporter_dep = declare_dependency(link_with: reporter_lib, dependencies: [findings_dep, cjson_dep])
