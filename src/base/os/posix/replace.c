/* Writes a file whole or not at all. The static functions leave the cause of a failure in errno. */
#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/posix/posix.h"
#include "base/string.h"

static MUST_CHECK bool fail_to_write(struct error *error, const char *path)
{
    return FAIL(error, ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

static bool find_writable(const char *path, struct target *target)
{
    if (!target_find(path, target))
        return false;

    if (target->descriptor >= 0) {
        errno = EBADF;
        return (fcntl(target->descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    }
    errno = EISDIR;
    return target->kind == FILE_ABSENT || (target->kind != FILE_FOLDER && access(path, W_OK) == 0);
}

/* A network file system may report a failed write only when the file is closed. */
static bool close_after(int descriptor, bool was_written)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!was_written)
        errno = cause;
    return was_written && closed;
}

static bool write_to_stream(const struct target *target, const struct text *content)
{
    if (target->descriptor >= 0)
        return descriptor_write_all(target->descriptor, content->bytes, content->length);

    const int stream = open(target->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    if (stream < 0)
        return false;
    return close_after(stream, descriptor_write_all(stream, content->bytes, content->length));
}

static bool write_to_disk(int file, const struct text *content)
{
    return descriptor_write_all(file, content->bytes, content->length) &&
           ftruncate(file, (off_t)content->length) == 0 && fsync(file) == 0;
}

/* The room is taken first, so that a full disk leaves the old content. */
static bool overwrite(const struct target *target, const struct text *content)
{
    const int file = open(target->path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return false;

    errno = content->length > 0 ? posix_fallocate(file, 0, (off_t)content->length) : 0;
    return close_after(file, errno == 0 && write_to_disk(file, content));
}

/* The owner goes first, for a change of owner clears the set-user-ID bit. */
static bool copy_owner_and_mode(int file, const struct stat *status)
{
    return fchown(file, status->st_uid, status->st_gid) == 0 &&
           fchmod(file, status->st_mode & 07777) == 0;
}

static int create_temporary(const struct target *target, char *path, size_t size)
{
    const int folder_length = (int)(path_name(target->path) - target->path);
    string_format(path, size, "%.*s.cllatency-%016" PRIx64, folder_length, target->path,
                  clock_nonce());
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static void remove_keeping_errno(const char *path)
{
    const int cause = errno;
    file_remove(path);
    errno = cause;
}

static bool replace(const struct target *target, const struct text *content)
{
    char temporary[PATH_MAX + 32];
    int file = create_temporary(target, temporary, sizeof temporary);
    if (file < 0)
        return false;

    /* Only root can give a file away, so another user's is written in place. */
    if (target->kind == FILE_REGULAR && !copy_owner_and_mode(file, &target->status)) {
        descriptor_close(&file);
        file_remove(temporary);
        return overwrite(target, content);
    }

    if (close_after(file, write_to_disk(file, content)) && rename(temporary, target->path) == 0)
        return true;
    remove_keeping_errno(temporary);
    return false;
}

static bool try_writing_beside(const struct target *target)
{
    char temporary[PATH_MAX + 32];
    const int file = create_temporary(target, temporary, sizeof temporary);
    if (file < 0)
        return false;

    const bool written = close_after(file, descriptor_write_all(file, "\n", 1));
    remove_keeping_errno(temporary);
    return written;
}

bool file_replace(const char *path, const struct text *content, struct error *error)
{
    struct target target;
    if (!find_writable(path, &target))
        return fail_to_write(error, path);

    bool written = false;
    if (target.kind == FILE_STREAM) {
        written = write_to_stream(&target, content);
    } else {
        const sigset_t mask = signals_block();
        written = replace(&target, content);
        signals_unblock(&mask);
    }
    if (!written)
        return fail_to_write(error, path);
    return true;
}

bool file_check_writable(const char *path, struct error *error)
{
    struct target target;
    if (!find_writable(path, &target))
        return fail_to_write(error, path);
    if (target.kind == FILE_STREAM)
        return true;

    const sigset_t mask = signals_block();
    const bool writable = try_writing_beside(&target);
    signals_unblock(&mask);
    if (!writable)
        return fail_to_write(error, path);
    return true;
}

static bool copy_bytes(int from, int to)
{
    char chunk[32 * 1024];
    ssize_t length = 0;
    while ((length = TEMP_FAILURE_RETRY(read(from, chunk, sizeof chunk))) > 0)
        if (!descriptor_write_all(to, chunk, (size_t)length))
            return false;
    return length == 0 && fsync(to) == 0;
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    struct stat status;
    int original = open(from, O_RDONLY | O_CLOEXEC);
    int copy = -1;
    if (original >= 0 && fstat(original, &status) == 0)
        copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0666);

    const bool was_copied = copy >= 0 && close_after(copy, copy_bytes(original, copy));
    if (!was_copied)
        error_set(error, ERROR_FILE, "cannot copy %s to %s: %s", from, to, strerror(errno));
    if (!was_copied && copy >= 0)
        file_remove(to);
    descriptor_close(&original);
    return was_copied;
}

bool file_create_private(const char *path, const struct text *content, struct error *error)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0 && close_after(file, write_to_disk(file, content)))
        return true;

    if (file >= 0)
        remove_keeping_errno(path);
    return fail_to_write(error, path);
}
