/* What is the same about folders on every system. */
#include "base/os/file.h"

void folder_remove(const char *path)
{
    struct arena scratch = {0};
    struct strings entries = {0};
    if (folder_list(&scratch, path, &entries, &(struct error){0}))
        FOR_EACH (const char *, entry, &entries)
            file_remove(*entry);
    file_remove(path);
    arena_release(&scratch);
}
