/* The formats for programs. Each is written straight from the data, and not from a document, since
 * its layout is a contract. All of them mark a figure that has a caveat, or leave it out, by
 * result_caveat() and wording_status(). docs/exports.md describes them. */
#pragma once

#include "model/collection.h"
#include "render/printers.h"
#include "render/wording/wording.h"

/* csv.c */
reports_exporter export_results_csv, export_samples_csv, export_events_csv;

/* chrome_trace.c, gbench.c and prometheus.c */
reports_exporter export_chrome_trace, export_gbench, export_prometheus;

/* junit.c */
comparison_exporter export_junit;
