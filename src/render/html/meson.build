# One literal a line, because compilers limit the length of each.
page_assets = configuration_data()
foreach name : ['css', 'js']
  source = import('fs').read('page.' + name).replace('\r', '')
  page_assets.set(name, source.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n"\n"'))
endforeach
configure_file(input: 'assets.h.in', output: 'assets.h', configuration: page_assets)

html_sources = files(
  'bars.c',
  'change_rows.c',
  'comparison.c',
  'curve.c',
  'distribution.c',
  'event_lanes.c',
  'experiment.c',
  'history.c',
  'lineup_table.c',
  'page.c',
  'plot.c',
  'report.c',
  'result_rows.c',
  'scale.c',
  'scan.c',
  'scan_curve.c',
  'scatter.c',
  'side_by_side.c',
  'stack.c',
  'ticks.c',
)
