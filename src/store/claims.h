/* The files that one command reads and writes. Each output is claimed before anything is measured,
 * and after all inputs are known, so that none replaces an input or another output. */
#pragma once

#include "base/list.h"

struct claims {
    struct arena *arena;
    struct strings inputs; /* "-" is standard input. */
    struct strings outputs;
};

/* NULL and "-" are standard output, which needs no claim. */
bool path_is_standard_output(const char *path);

MUST_CHECK bool claim_file(struct claims *claims, const char *path, struct error *error);

/* Also refuses a file that holds a report. */
MUST_CHECK bool claim_export(struct claims *claims, const char *path, struct error *error);

/* For store_report: a file, or a folder, which is created. */
MUST_CHECK bool claim_destination(struct claims *claims, const char *destination,
                                  struct error *error);
