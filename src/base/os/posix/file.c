/* Finds what a path leads to, and reads files. */
#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/posix/posix.h"
#include "base/string.h"
#include "base/utf8.h"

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

static MUST_CHECK bool fail_to_read(struct error *error, const char *path)
{
    return FAIL(error, ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
}

static MUST_CHECK bool fail_too_large(struct error *error, const char *path, size_t limit)
{
    return FAIL(error, ERROR_FILE, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

static MUST_CHECK bool read_to_end(int descriptor, const char *path, size_t limit,
                                   struct text *content, struct error *error)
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
        if (length < 0)
            return fail_to_read(error, path);
        if (length == 0)
            return true;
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
        return fail_to_read(error, path);
    const bool was_read = read_to_end(descriptor, path, limit, content, error);
    descriptor_close(&descriptor);
    return was_read;
}

static bool read_part(int descriptor, off_t offset, size_t size, struct text *content)
{
    const size_t end = content->length + size;
    ssize_t length = lseek(descriptor, offset, SEEK_SET) < 0 ? -1 : 1;
    while (length > 0 && content->length < end && !content->failed)
        length = descriptor_read_some(descriptor, content);

    text_truncate(content, at_most(content->length, end));
    return length >= 0 && !content->failed;
}

bool file_read_ends(const char *path, size_t size, struct text *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const off_t length = lseek(descriptor, 0, SEEK_END);
    const off_t tail = length > 2 * (off_t)size ? length - (off_t)size : (off_t)size;
    const bool was_read =
        read_part(descriptor, 0, size, content) && read_part(descriptor, tail, size, content);
    descriptor_close(&descriptor);
    return was_read;
}

enum file_kind file_kind(const char *path)
{
    struct target target;
    if (!target_find(path, &target))
        return FILE_ABSENT;
    return target.kind;
}

static bool find_status(const char *path, struct stat *status)
{
    if (string_equal(path, "-"))
        return fstat(STDIN_FILENO, status) == 0;
    return stat(path, status) == 0;
}

static bool is_same_inode(const char *left, const char *right)
{
    struct stat left_status;
    struct stat right_status;
    if (!find_status(left, &left_status) || !find_status(right, &right_status))
        return false;

    /* A terminal or a socket may be input and output at once, and nothing is lost. */
    const bool is_stored = S_ISREG(left_status.st_mode) || S_ISDIR(left_status.st_mode);
    return is_stored && left_status.st_dev == right_status.st_dev &&
           left_status.st_ino == right_status.st_ino;
}

/* Only the file system knows which names are one, as where it ignores case. So a file that is yet
 * to be written is created for a moment. */
bool file_is_same(const char *left, const char *right)
{
    struct target target;
    if (file_kind(right) != FILE_ABSENT || !target_find(left, &target) ||
        target.kind != FILE_ABSENT)
        return is_same_inode(left, right);

    const sigset_t mask = signals_block();
    int trial = open(target.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    const bool is_same = is_same_inode(left, right);
    if (trial >= 0)
        file_remove(target.path);
    descriptor_close(&trial);
    signals_unblock(&mask);
    return is_same;
}

bool file_remove(const char *path)
{
    return remove(path) == 0;
}

bool utf8_from_utf16(struct text *utf16, struct text *utf8)
{
    size_t room = 2 * utf16->length;
    if (!text_reserve(utf8, room))
        return false;

    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr) */
        return false;

    char *in = utf16->bytes;
    char *out = utf8->bytes;
    size_t left = utf16->length;
    const bool is_valid = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);

    *out = '\0';
    utf8->length = (size_t)(out - utf8->bytes);
    return is_valid;
}
