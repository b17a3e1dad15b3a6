/* Runs somebody else's program as a shell would: same terminal, descriptors and signals. */
#pragma once

#include "base/list.h"

struct program_ending {
    int status; /* 128 plus the signal, where one ended it. */
    int signal;
    char description[128];
};

/* `environment` is as for child_start. Until the program ends, signals that another process sends
 * to this one are passed on to it. */
bool program_run(struct arena *arena, const struct strings *command_line,
                 const struct strings *environment, struct program_ending *ending,
                 struct error *error);

/* Ends this process by the signal that ended the program, if one did. */
void program_share_fate(const struct program_ending *ending);

/* Gives an absolute path that a list of libraries can hold: the file's own, or where that has a
 * blank or a colon, that of a new link in `folder`. */
bool program_library_path(struct arena *arena, const char *file, const char *folder,
                          const char **path, struct error *error);

bool program_absolute_path(struct arena *arena, const char *file, const char **path,
                           struct error *error);
