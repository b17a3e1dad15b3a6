/* What the commands print. */
#pragma once

#include "reporter/formats.h"

/* NULL and "-" are standard output. */
bool output_is_standard(const char *path);
bool output_write(const char *path, const struct text *content, struct error *error);

/* Whether it can be written. Only a report may replace one: `-o base.json` for anything else is a
 * slip, and would cost a measurement. */
bool output_check(const char *path, bool is_report, struct error *error);

/* A message on standard error, after the program's name. */
void output_tell(const char *format, ...) PRINTF_LIKE(1, 2);

/* Renders reports to a file or to standard output, there in colour if that suits. */
bool output_reports(const char *path, const struct format *format, const struct reports *reports,
                    bool verbose, struct error *error);
