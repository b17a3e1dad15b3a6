#pragma once

#include "model/report.h"

/* The rules between fields, on which renderers and the comparison rely: ids are unique, an `ok`
 * result has a median, part_of does not loop, and the columns of a table are of one length. */
MUST_CHECK bool report_check(struct arena *arena, const struct report *report, struct error *error);
