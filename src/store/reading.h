/* Reads a report, or a folder of them, and accounts for all else that the folder holds. */
#pragma once

#include "model/report.h"

struct reading {
    struct arena *arena;
    /* The report is freed after the call, so that a fleet fits in memory, unless it is kept. */
    void (*take)(void *user, const struct report *report, const char *file);
    void *user;
    bool keeps;               /* Reports are read into `arena`, and stay there. */
    const char *except;       /* A file to leave out of the folder, or NULL. */
    struct strings *inputs;   /* Gets every file that is, or may be, a report. */
    struct strings *problems; /* Gets those of a folder that could not be read. */
    struct strings *notes;    /* Gets what was passed over, and why. */
};

MUST_CHECK bool store_read(const struct reading *reading, const char *path, struct error *error);
