/* Runs somebody else's program. Linux only. */
#pragma once

#include "base/list.h"

struct program_ending {
    int status; /* 128 plus the signal, where one ended it. */
    int signal;
    bool was_interrupted; /* It was asked to stop, and may have done so in good order. */
    char description[128];
};

/* Between these two, signals are blocked, so that none ends this process before it has cleaned up.
 */
void program_hold_signals(void);
void program_release_signals(void);

/* Runs it as a shell would, with the same terminal, descriptors and signals. Call it while signals
 * are held. `environment` is as for child_start. The program gets each signal once, whether it was
 * sent to this process or to the group of both. `ending` must start as zero. */
MUST_CHECK bool program_run(struct arena *arena, const struct strings *command_line,
                            const struct strings *environment, struct program_ending *ending,
                            struct error *error);

struct timed_run {
    const struct strings *command_line;
    const struct strings *environment; /* As for child_start. Its PATH finds the program. */
    double timeout_ns;
    bool (*watch)(void *user); /* Called several times a second. Returns false to interrupt. */
    void *user;
};

struct program_timing {
    struct program_ending ending;
    bool has_timed_out;
    double wall_ns;
    double cpu_ns;
    char last_printed[300]; /* The end of its standard error. */
};

/* Runs it without a terminal or output, and with this process's standard input from where that
 * stood, so that every run gets the same input. Input that cannot be read twice is refused. Nothing
 * of its process group outlives the run, or this process. */
MUST_CHECK bool program_time(struct arena *arena, const struct timed_run *run,
                             struct program_timing *timing, struct error *error);

/* Ends this process by the signal that ended the program, if one did. */
void reraise_signal(const struct program_ending *ending);

/* Gives an absolute path that a list of libraries can hold: the file's own, or where that has a
 * colon, that of a new link in `folder`. */
MUST_CHECK bool program_library_path(struct arena *arena, const char *file, const char *folder,
                                     const char **path, struct error *error);

MUST_CHECK bool program_absolute_path(struct arena *arena, const char *file, const char **path,
                                      struct error *error);
