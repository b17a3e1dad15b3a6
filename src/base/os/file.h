/* Files, folders and paths. Paths are UTF-8 on every system, and errors name the file. */
#pragma once

#include "base/list.h"
#include "base/text.h"

/* Reads a whole file, or standard input for "-". A longer one than `limit` bytes is refused. */
MUST_CHECK bool file_read(const char *path, size_t limit, struct text *content,
                          struct error *error);

/* Reads the first and the last `size` bytes of a regular file, or all of a shorter one. */
bool file_read_ends(const char *path, size_t size, struct text *content);

/* Makes a new file, which nobody may read who may not read the original. */
MUST_CHECK bool file_copy(const char *from, const char *to, struct error *error);

/* Makes a new file that only this user can read. */
MUST_CHECK bool file_create_private(const char *path, const struct text *content,
                                    struct error *error);

/* The file gets the whole content or stays as it was, and keeps its owner and mode. Links are
 * followed, dangling ones too. A stream is only written to. */
MUST_CHECK bool file_replace(const char *path, const struct text *content, struct error *error);

/* Whether file_replace is likely to succeed. Leaves nothing behind. */
MUST_CHECK bool file_check_writable(const char *path, struct error *error);

/* A stream is a device, a pipe, a socket, or an open descriptor such as /dev/stdout. */
enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_STREAM };

enum file_kind file_kind(const char *path);

/* Whether two paths lead to one file or folder, or would once it is written. "-" is standard
 * input. */
bool file_is_same(const char *left, const char *right);

/* Removes a file or an empty folder. */
bool file_remove(const char *path);

/* Creates the missing parents too. */
MUST_CHECK bool folder_create(const char *path, struct error *error);
MUST_CHECK bool folder_create_temporary(struct arena *arena, const char **path,
                                        struct error *error);

/* Removes a folder and the files in it. */
void folder_remove(const char *path);

/* A temporary folder for files. On Linux it goes away even if this process is killed. */
struct scratch_folder {
    const char *path;
    int janitor;
};

MUST_CHECK bool scratch_folder_create(struct arena *arena, struct scratch_folder *folder,
                                      struct error *error);
void scratch_folder_remove(struct scratch_folder *folder);

/* Adds the paths of all entries, sorted. */
MUST_CHECK bool folder_list(struct arena *arena, const char *path, struct strings *paths,
                            struct error *error);

/* Between the paths of a variable such as PATH. */
#ifdef _WIN32
#define PATH_LIST_SEPARATOR ';'
#else
#define PATH_LIST_SEPARATOR ':'
#endif

const char *path_join(struct arena *arena, const char *folder, const char *name);
bool path_ends_in_separator(const char *path);
bool path_is_absolute(const char *path);

/* The part after the last separator, and the folder before it. */
const char *path_name(const char *path);
const char *path_folder(struct arena *arena, const char *path);

/* Where file_replace would put the file: `path`, or the end of its links. */
const char *path_follow_links(struct arena *arena, const char *path);

/* XDG_CONFIG_HOME or ~/.config; on Windows, APPDATA. */
const char *path_of_user_settings(struct arena *arena);

/* The folder of the running program, with links resolved. */
MUST_CHECK bool path_of_own_folder(struct arena *arena, const char **folder, struct error *error);
