/* What a path leads to. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "base/os/file.h"

struct target {
    char path[PATH_MAX]; /* At the end of the links, where there may be nothing yet. */
    enum file_kind kind;
    struct stat status; /* Of a regular file. */
    int descriptor;     /* This process's own, if the path names one; else -1. */
};

/* A failure leaves its cause in errno. */
bool target_find(const char *path, struct target *target);
