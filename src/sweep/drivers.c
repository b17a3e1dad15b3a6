#include "sweep/drivers.h"

#include <stdlib.h>
#include <string.h>

#include "base/string.h"

#define ENTRY_NAME "driver.icd"
enum { LONGEST_PATH = 4096 };

static const char *variable(const struct strings *changes, const char *name)
{
    const char *value = getenv(name);
    FOR_EACH (const char *, change, changes)
        if (string_starts_with(*change, name) && (*change)[strlen(name)] == '=')
            value = *change + strlen(name) + 1;
    return string_or(value, NULL);
}

/* The loader passes over an entry that it cannot read, and so does this. */
static void add_entry(struct arena *arena, const char *path, struct strings *libraries)
{
    struct text content = {0};
    struct error ignored;
    if (file_read(path, LONGEST_PATH, &content, &ignored) && content.length > 0) {
        content.bytes[strcspn(content.bytes, "\r\n")] = '\0';
        LIST_PUSH(arena, libraries, arena_copy(arena, string_trim(content.bytes)));
    }
    text_release(&content);
}

struct strings drivers_list(struct arena *arena, const struct strings *environment)
{
    struct strings libraries = {0};
    char library[LONGEST_PATH];
    for (const char *cursor = variable(environment, "OCL_ICD_FILENAMES");
         cursor && string_next_item(&cursor, PATH_LIST_SEPARATOR, library, sizeof library);)
        if (*library)
            LIST_PUSH(arena, &libraries, arena_copy(arena, library));

    const char *vendors =
        string_or(variable(environment, "OCL_ICD_VENDORS"),
                  string_or(variable(environment, "OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors"));
    struct strings entries = {0};
    struct error no_such_folder;
    if (folder_list(arena, vendors, &entries, &no_such_folder))
        FOR_EACH (const char *, entry, &entries)
            if (string_ends_with(*entry, ".icd"))
                add_entry(arena, *entry, &libraries);
    return libraries;
}

/* An entry usually names a link, such as libpocl.so.2 for libpocl.so.2.10.0. */
const char *drivers_find(const struct strings *libraries, const char *loaded_file)
{
    const char *found = NULL;
    const char *loaded = path_name(string_or(loaded_file, ""));
    const size_t stem = strcspn(loaded, ".") + 1;
    FOR_EACH (const char *, library, libraries) {
        if (strncmp(path_name(*library), loaded, stem) != 0)
            continue;
        if (found)
            return NULL;
        found = *library;
    }
    return libraries->count > 1 ? found : NULL;
}

bool drivers_isolate(struct arena *arena, struct driver_folders *made, const char *library,
                     const char **folder, struct error *error)
{
    if (!LIST_RESERVE(arena, made, 1))
        return FAIL_MEMORY(error);

    struct scratch_folder scratch;
    TRY(scratch_folder_create(arena, &scratch, error));
    LIST_PUSH(arena, made, scratch);

    /* The loader that ships with CUDA needs the final slash. */
    *folder = arena_format(arena, "%s/", scratch.path);
    const char *line = arena_format(arena, "%s\n", library);
    TRY(arena_check(arena, error));
    return file_replace(path_join(arena, *folder, ENTRY_NAME),
                        &(struct text){(char *)line, strlen(line)}, error);
}

void drivers_remove_folders(struct arena *arena, struct driver_folders *made)
{
    (void)arena;
    FOR_EACH (struct scratch_folder, folder, made)
        scratch_folder_remove(folder);
    made->count = 0;
}
