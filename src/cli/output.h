/* What the commands print and write. */
#pragma once

#include "render/formats.h"
#include "store/writing.h"

MUST_CHECK bool output_print(const struct text *content, struct error *error);

/* A message on standard error, after the program's name. */
void output_tell(const char *format, ...) PRINTF_LIKE(1, 2);

struct export_options {
    const struct format *format;
    const char *path; /* NULL and "-" are standard output. */
    bool verbose;
    bool is_anonymized;
    struct reports references; /* For output_reports. */
};

/* Renders the input and writes it, on a terminal in colour. */
MUST_CHECK bool output_export(const struct export_options *options, struct render_input input,
                              struct error *error);

/* The same for reports, once it has worked out what they show. */
MUST_CHECK bool output_reports(const struct export_options *options, const struct reports *reports,
                               struct error *error);

/* The option --against, for a command's table. */
#define AGAINST_OPTION                                                                    \
    {                                                                                     \
        "against", 0, "REPORT|DIR", "what is usual, in place of the installed references" \
    }

/* Saves a report that has just been measured, if it has a destination, and says where. */
MUST_CHECK bool output_save(struct arena *arena, struct saving saving, struct report *report,
                            struct error *error);

/* store_secret, with its warning told. */
MUST_CHECK bool output_secret(struct arena *arena, struct secret *secret, struct error *error);
