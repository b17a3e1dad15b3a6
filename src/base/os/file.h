/* Paths are UTF-8. Errors name the file. */
#pragma once

#include "base/list.h"
#include "base/text.h"

/* Reads a whole file, or standard input for "-". A longer one than `limit` bytes is refused. */
bool file_read(const char *path, size_t limit, struct text *content, struct error *error);

/* The file gets the whole content or stays as it was. A device or a pipe is written directly. */
bool file_replace(const char *path, const struct text *content, struct error *error);

/* Whether file_replace is likely to succeed. Leaves nothing behind. */
bool file_check_writable(const char *path, struct error *error);

bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* Removes a file or an empty folder. */
bool file_remove(const char *path);

/* Creates the missing parents too. */
bool folder_create(const char *path, struct error *error);
bool folder_create_temporary(struct arena *arena, const char **path, struct error *error);

/* Adds the sorted paths of the entries whose names end in `suffix`, hidden ones excepted. */
bool folder_list(struct arena *arena, const char *path, const char *suffix, struct strings *paths,
                 struct error *error);

/* Between the paths of a variable such as PATH. */
#ifdef _WIN32
#define PATH_LIST_SEPARATOR ';'
#else
#define PATH_LIST_SEPARATOR ':'
#endif

const char *path_join(struct arena *arena, const char *folder, const char *name);
bool path_ends_in_separator(const char *path);

/* The folder of the running program, with links resolved. */
bool path_of_own_folder(struct arena *arena, const char **folder, struct error *error);
