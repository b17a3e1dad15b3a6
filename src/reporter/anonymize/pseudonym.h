/* Stand-ins made of a hash. Posted reports are compared by them, so they must never change. */
#pragma once

#include "base/list.h"

struct alias {
    const char *original;
    const char *pseudonym;
};

LIST_TYPE(aliases, struct alias);

/* As in "host-1c9d44e5". */
const char *pseudonym_host(struct arena *arena, const char *name);

/* As in "label-1c9d44e5": free text may hold anything, so none of it stays. "" stays "". */
const char *pseudonym_label(struct arena *arena, const char *label);

/* Still in the form of a UUID. Letter case and hyphens make no difference. NULL stays NULL. */
const char *pseudonym_uuid(struct arena *arena, const char *uuid);

/* As in "path-1c9d44e5/libfoo.so.1": only a library keeps its name. */
const char *pseudonym_path(struct arena *arena, const char *path);

/* Replaces the aliases where they stand as words, and whatever looks like a path or a UUID. */
const char *pseudonym_text(struct arena *arena, const struct aliases *aliases, const char *string);
