/* What the files for Linux share. A function without a struct error leaves the cause of its failure
 * in errno. */
#pragma once

#include <limits.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/os/file.h"
#include "base/os/program.h"

/* These repeat an interrupted call. The first appends what one read gives, and returns as read
 * does. */
ssize_t descriptor_read_some(int descriptor, struct text *content);
bool descriptor_write_all(int descriptor, const void *bytes, size_t length);

/* For descriptors whose closing can lose nothing. Sets it to -1. */
void descriptor_close(int *descriptor);

sigset_t signals_only(int number);

/* Every signal but those of job control, which must go on stopping and continuing a process. */
sigset_t signals_without_job_control(void);

/* Blocks those, while something exists that must not be left behind. Gives the old mask. */
sigset_t signals_block(void);

/* Keeps errno as it was. */
void signals_unblock(const sigset_t *mask);

/* Whether a child is in one of waitid's `states`. It is left unreaped, so that the number of its
 * process group cannot be reused before that group is killed. */
bool process_is_in(pid_t child, int states);

double rusage_cpu_ns(const struct rusage *usage);

/* This process's variables with `changes` applied ("NAME=" unsets), for exec; or NULL. */
char **environment_with(struct arena *arena, const struct strings *changes);

/* What a path leads to. */
struct target {
    char path[PATH_MAX]; /* At the end of the links, where there may be nothing yet. */
    enum file_kind kind;
    struct stat status; /* Of a regular file. */
    int descriptor;     /* This process's own, if the path names one; else -1. */
};

bool target_find(const char *path, struct target *target);

/* Starts a process that calls `clean_up` should this one be killed. See watchers.c. */
MUST_CHECK bool janitor_start(void (*clean_up)(const void *), const void *argument, pid_t *janitor,
                              struct error *error);

/* Ends a janitor or a witness, which then does nothing more. */
void watcher_dismiss(pid_t watcher);

/* A process that tells whether a signal went to the whole process group. See watchers.c. */
struct witness {
    pid_t pid;
    int channel; /* -1 if it could not be started. It then reports no signal. */
};

/* Call it with the signals blocked, which the witness inherits. */
struct witness witness_start(void);

bool witness_got_it_too(const struct witness *witness, const siginfo_t *signal);
void witness_stop(struct witness *witness);

/* What the child does before it becomes the program. */
struct program_setup {
    bool (*prepare)(void *user, char **variables);
    void *user;
};

/* Call it while signals are held. Without a `setup`, the program shares this process's terminal
 * and descriptors. */
MUST_CHECK bool program_start(struct arena *arena, const struct strings *command_line,
                              const struct strings *environment, const struct program_setup *setup,
                              pid_t *pid, struct error *error);

/* While signals are held: lets all of them through but SIGCHLD. */
void program_hold_only_child_signal(void);

void program_describe_ending(int status, struct program_ending *ending);
