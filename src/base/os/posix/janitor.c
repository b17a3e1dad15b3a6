#include "base/os/posix/janitor.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/signals.h"

/* More than cllatency itself ever has open. */
enum { INHERITED_DESCRIPTORS = 256 };

void watcher_rename(const char *name)
{
    memset(program_invocation_name, 0, strlen(program_invocation_name));
    prctl(PR_SET_NAME, name);
}

void watcher_dismiss(pid_t watcher)
{
    kill(watcher, SIGKILL);
    IGNORE_FAILURE(TEMP_FAILURE_RETRY(waitpid(watcher, NULL, 0)));
}

static void await_death_of(pid_t parent)
{
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    while (getppid() == parent)
        sigwaitinfo(&hangup, NULL);
}

bool janitor_start(void (*clean_up)(const void *), const void *argument, pid_t *janitor,
                   struct error *error)
{
    const pid_t parent = getpid();
    const sigset_t mask = signals_block();
    *janitor = fork();
    if (*janitor == 0) {
        watcher_rename("janitor");
        for (int descriptor = 0; descriptor < INHERITED_DESCRIPTORS; descriptor++)
            close(descriptor);
        await_death_of(parent);
        clean_up(argument);
        _exit(0);
    }

    signals_unblock(&mask);
    if (*janitor < 0 || setpgid(*janitor, *janitor) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a process: %s", strerror(errno));
    return true;
}

/* What is left of a killed program may still be adding files. */
static void remove_abandoned(const void *path)
{
    for (int tries = 0; tries < 100 && file_kind(path) == FILE_FOLDER; tries++)
        folder_remove(path);
}

bool scratch_folder_create(struct arena *arena, struct scratch_folder *folder, struct error *error)
{
    *folder = (struct scratch_folder){0};
    TRY(folder_create_temporary(arena, &folder->path, error));
    if (janitor_start(remove_abandoned, folder->path, &folder->janitor, error))
        return true;

    folder_remove(folder->path);
    return false;
}

void scratch_folder_remove(struct scratch_folder *folder)
{
    remove_abandoned(folder->path);
    watcher_dismiss(folder->janitor);
}
