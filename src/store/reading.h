/* Reads reports, and folders of them, and accounts for all else that a folder holds.
 *
 * Thousands of reports must fit in memory, and little of each is ever used. So a report is kept in
 * one of three degrees of detail: with its raw data, with all its figures, or with only its primary
 * results, which are all that a long history needs of its older runs. Which runs are the latest is
 * known only at the end, so a few files are read a second time. */
#pragma once

#include "model/report.h"

enum raw_keeping {
    KEEP_NO_RAW,
    KEEP_LATEST_RAW, /* Of the latest run of each measurement, unless they are of many hosts. */
    KEEP_ALL_RAW,    /* No two reports share any memory then, so each may be changed. */
};

struct reading {
    struct arena *arena;
    enum raw_keeping raw;
    size_t whole_runs;        /* So many of each measurement's latest keep all their results. */
    const char *except;       /* A file to leave out of a folder, or NULL. */
    struct strings *inputs;   /* Gets every file that is, or may be, a report. */
    struct strings *problems; /* Gets those of a folder that could not be read. */
    struct strings *notes;    /* Gets what was passed over, and why. */
};

/* `reports` starts empty. Each gets its `file`. */
MUST_CHECK bool store_read(const struct reading *reading, struct strings paths,
                           struct reports *reports, struct error *error);
