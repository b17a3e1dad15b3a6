#include <string.h>

#include "base/os/file.h"
#include "base/os/machine.h"
#include "store/writing.h"

static MUST_CHECK bool read_secret(const char *path, struct secret *secret, struct error *error)
{
    struct text content = {0};
    bool is_read = file_read(path, 1 << 20, &content, error);
    if (is_read && content.length != sizeof secret->bytes)
        is_read =
            FAIL(error, ERROR_FILE, "%s is damaged; restore it, or delete it for a new one", path);
    if (is_read)
        memcpy(secret->bytes, content.bytes, sizeof secret->bytes);

    text_release(&content);
    return is_read;
}

bool store_secret(struct arena *arena, struct secret *secret, const char **warning,
                  struct error *error)
{
    *warning = NULL;
    TRY(machine_random(secret->bytes, sizeof secret->bytes, error));

    const char *folder = path_join(arena, path_of_user_settings(arena), "cllatency");
    const char *path = path_join(arena, folder, "secret");
    const struct text fresh = {(char *)secret->bytes, sizeof secret->bytes};
    struct error cause;
    if (file_kind(path) == FILE_ABSENT && folder_create(folder, &cause) &&
        file_create_private(path, &fresh, &cause))
        return true;

    /* Another process may have made it meanwhile. */
    if (file_kind(path) != FILE_ABSENT)
        return read_secret(path, secret, error);

    *warning =
        arena_format(arena, "%s; so these pseudonyms will match no later ones", cause.message);
    return arena_check(arena, error);
}
