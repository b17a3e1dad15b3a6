/* Every report, comparison and export reaches a file through here, so that no report is lost. */
#pragma once

#include "base/text.h"
#include "reporter/anonymize/anonymize.h"

#define PARTIAL_SUFFIX ".partial"
#define REPLACED_SUFFIX ".replaced"
#define REGRESSED_FOLDER "regressed"

struct saving {
    const char *destination; /* A file, or a folder in which one is named by host and time. */
    bool is_interrupted;     /* It goes to FILE.partial. */
    bool is_flawed;          /* It goes there if FILE exists. */
    const char *keep_out_of; /* If it would land in this folder, it goes to REGRESSED_FOLDER. */
    const char *path;        /* Set to where it went. */
    bool was_kept_out;       /* Set too. */
    const char *earlier;     /* Set as by store_keep_earlier. */
};

bool destination_is_folder(const char *destination);

/* Saves a report that has just been measured. Only the file that the user named is ever replaced.
 * If writing fails, the error says where a copy was put instead. */
MUST_CHECK bool store_report(struct arena *arena, struct saving *saving,
                             const struct report *report, struct error *error);

/* If `path` holds a report of another driver, device or kind, or one that cannot be read, this
 * copies it to FILE.replaced, and sets `copy` to that name. Else to NULL. */
MUST_CHECK bool store_keep_earlier(struct arena *arena, const char *path,
                                   const struct report *report, const char **copy,
                                   struct error *error);

/* Refuses a file that holds a report, or may. */
MUST_CHECK bool store_check_export(const char *path, struct error *error);

/* Writes what can be made again. It replaces no report but an identical one, or, if it
 * `is_anonymized` JSON, an earlier export of that kind. */
MUST_CHECK bool store_export(const char *path, const struct text *content, bool is_anonymized,
                             struct error *error);

/* The user's secret for pseudonyms, which is made at its first use. If it cannot be kept,
 * `warning` says why, and it serves for this run only. */
MUST_CHECK bool store_secret(struct arena *arena, struct secret *secret, const char **warning,
                             struct error *error);
