#include "base/os/posix/descriptor.h"

#include <errno.h>
#include <unistd.h>

ssize_t descriptor_read_some(int descriptor, struct text *content)
{
    char chunk[32 * 1024];
    ssize_t length = 0;
    do
        length = read(descriptor, chunk, sizeof chunk);
    while (length < 0 && errno == EINTR);
    if (length > 0)
        text_add_bytes(content, chunk, (size_t)length);
    return length;
}

bool descriptor_write_all(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

void descriptor_close(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}
