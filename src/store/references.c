#include "store/references.h"

#include "base/os/file.h"
#include "store/reading.h"

/* They are found from the running program, so that an installed tree can be moved. */
static MUST_CHECK bool find_installed(struct arena *arena, const char **path, struct error *error)
{
    static const char *const places[] = {"data/references", REFERENCES_FROM_BIN};
    const char *own_folder = NULL;
    TRY(path_of_own_folder(arena, &own_folder, error));

    for (size_t i = 0; i < COUNT_OF(places) && !*path; i++) {
        const char *folder = path_join(arena, own_folder, places[i]);
        if (file_kind(folder) == FILE_FOLDER)
            *path = folder;
    }
    return true;
}

bool references_load(struct arena *arena, const char *path, struct strings *inputs,
                     struct reports *references, struct error *error)
{
    if (!path)
        TRY(find_installed(arena, &path, error));
    if (!path)
        return true;

    struct strings problems = {0};
    const struct reading reading = {
        .arena = arena,
        .whole_runs = 1,
        .inputs = inputs,
        .problems = &problems,
        .notes = &(struct strings){0},
    };
    if (!store_read(&reading, STRINGS(path), references, error))
        return FAIL_IN(error, "the references");
    if (problems.count > 0)
        return FAIL(error, ERROR_FILE, "the references: %s", strings_join(arena, &problems, "\n"));
    return true;
}
