#include "base/os/posix/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/string.h"

enum { MOST_LINKS = 40 };

/* /dev/stdout and /dev/fd/N end in a link of /proc/PID/fd, which stands for an open file with its
 * position, and not for the name that the file has. */
static bool take_as_descriptor(struct target *target)
{
    char spelt[PATH_MAX];
    char folder[PATH_MAX];
    const char *name = path_name(target->path);
    string_format(spelt, sizeof spelt, "%.*s.", (int)(name - target->path), target->path);
    if (!realpath(spelt, folder) || !string_matches_glob(folder, "/proc/*/fd"))
        return false;

    if (realpath("/proc/self/fd", spelt) && string_equal(folder, spelt))
        target->descriptor = (int)strtol(name, NULL, 10);
    target->kind = FILE_STREAM;
    return true;
}

/* A relative link starts from its own folder. */
static bool follow_link(struct target *target)
{
    char link[PATH_MAX];
    const ssize_t length = readlink(target->path, link, sizeof link);
    if (length < 0)
        return false;

    const size_t kept = link[0] == '/' ? 0 : (size_t)(path_name(target->path) - target->path);
    errno = ENAMETOOLONG;
    if (kept + (size_t)length >= sizeof target->path)
        return false;
    memcpy(target->path + kept, link, (size_t)length);
    target->path[kept + (size_t)length] = '\0';
    return true;
}

static enum file_kind kind_of_mode(mode_t mode)
{
    if (S_ISDIR(mode))
        return FILE_FOLDER;
    return S_ISREG(mode) ? FILE_REGULAR : FILE_STREAM;
}

bool target_find(const char *path, struct target *target)
{
    *target = (struct target){.kind = FILE_ABSENT, .descriptor = -1};
    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || strlen(path) >= sizeof target->path)
        return false;
    string_format(target->path, sizeof target->path, "%s", path);

    for (int links = 0; links < MOST_LINKS; links++) {
        if (lstat(target->path, &target->status) != 0)
            return errno == ENOENT;
        if (!S_ISLNK(target->status.st_mode)) {
            target->kind = kind_of_mode(target->status.st_mode);
            return true;
        }
        if (take_as_descriptor(target))
            return true;
        if (!follow_link(target))
            return false;
    }
    errno = ELOOP;
    return false;
}
