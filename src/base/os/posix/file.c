#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/posix/descriptor.h"
#include "base/string.h"

static bool fail_with_errno(struct error *error, const char *action, const char *path)
{
    return FAIL(error, ERROR_FILE, "cannot %s %s: %s", action, path, strerror(errno));
}

static bool fail_too_large(struct error *error, const char *path, size_t limit)
{
    return FAIL(error, ERROR_FILE, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

static bool read_to_end(int descriptor, const char *path, size_t limit, struct text *content,
                        struct error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > limit)
            return fail_too_large(error, path, limit);
        text_reserve(content, (size_t)status.st_size);
    }
    for (;;) {
        const ssize_t length = descriptor_read_some(descriptor, content);
        TRY(text_check(content, error));
        if (length <= 0)
            return length == 0 || fail_with_errno(error, "read", path);
        if (content->length > limit)
            return fail_too_large(error, path, limit);
    }
}

bool file_read(const char *path, size_t limit, struct text *content, struct error *error)
{
    if (string_equal(path, "-"))
        return read_to_end(STDIN_FILENO, "standard input", limit, content, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_with_errno(error, "read", path);
    const bool was_read = read_to_end(descriptor, path, limit, content, error);
    descriptor_close(&descriptor);
    return was_read;
}

struct replacement {
    char target[PATH_MAX];
    char temporary[PATH_MAX + 32]; /* Empty where the target is written directly. */
    bool target_exists;
    struct stat target_status;
};

static bool plan_replacement(const char *path, struct replacement *plan)
{
    plan->temporary[0] = '\0';
    plan->target_exists = stat(path, &plan->target_status) == 0;
    if (plan->target_exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return false;
    if (plan->target_exists && S_ISDIR(plan->target_status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (plan->target_exists && !S_ISREG(plan->target_status.st_mode))
        return true;
    /* Renaming over a link would replace the link, not the report that it points to. */
    if (!plan->target_exists || !realpath(path, plan->target))
        string_format(plan->target, sizeof plan->target, "%s", path);
    const char *slash = strrchr(plan->target, '/');
    string_format(plan->temporary, sizeof plan->temporary, "%.*s.cllatency-%016" PRIx64,
                  slash ? (int)(slash - plan->target + 1) : 0, plan->target, clock_nonce());
    return true;
}

static bool write_and_close(int descriptor, const struct text *content, bool to_disk)
{
    TRY(descriptor >= 0);
    const bool written = descriptor_write_all(descriptor, content->bytes, content->length) &&
                         (!to_disk || fsync(descriptor) == 0);
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!written)
        errno = cause;
    return written && closed;
}

static int create_temporary(const struct replacement *plan)
{
    return open(plan->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

bool file_replace(const char *path, const struct text *content, struct error *error)
{
    struct replacement plan;
    if (!plan_replacement(path, &plan))
        return fail_with_errno(error, "write", path);
    if (!plan.temporary[0])
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), content, false) ||
               fail_with_errno(error, "write", path);
    if (write_and_close(create_temporary(&plan), content, true) &&
        (!plan.target_exists || chmod(plan.temporary, plan.target_status.st_mode & 0777) == 0) &&
        rename(plan.temporary, plan.target) == 0)
        return true;
    fail_with_errno(error, "write", path);
    file_remove(plan.temporary);
    return false;
}

bool file_check_writable(const char *path, struct error *error)
{
    struct replacement plan;
    if (!plan_replacement(path, &plan))
        return fail_with_errno(error, "write", path);
    if (!plan.temporary[0])
        return true;
    char byte = '\n';
    const struct text trial = {.bytes = &byte, .length = 1};
    const bool writable = write_and_close(create_temporary(&plan), &trial, false) ||
                          fail_with_errno(error, "write", path);
    file_remove(plan.temporary);
    return writable;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_remove(const char *path)
{
    return remove(path) == 0;
}
