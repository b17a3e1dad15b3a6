#include "sweep/helpers.h"

#include "base/os/file.h"

bool helper_find(struct arena *arena, const char *name, const char *build_folder, const char **path,
                 struct error *error)
{
    const char *own_folder = NULL;
    TRY(path_of_own_folder(arena, &own_folder, error));
    const char *const folders[] = {own_folder, path_join(arena, own_folder, build_folder),
                                   path_join(arena, own_folder, HELPERS_FROM_BIN)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        *path = path_join(arena, folders[i], name);
        if (file_kind(*path) != FILE_ABSENT)
            return true;
    }
    return FAIL(error, ERROR_SYSTEM, "cannot find %s in %s or %s; install cllatency again", name,
                folders[0], folders[2]);
}
