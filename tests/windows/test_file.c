#include <string.h>

#include "base/os/file.h"
#include "base/os/win32/system.h"
#include "base/string.h"
#include "expect.h"

static struct error error;

static bool write_string(const char *path, const char *string)
{
    return file_replace(path, &(struct text){.bytes = (char *)string, .length = strlen(string)},
                        &error);
}

static bool holds(const char *path, const char *string)
{
    struct text content = {0};
    const bool equal =
        file_read(path, 100, &content, &error) && string_equal(text_string(&content), string);
    text_release(&content);
    return equal;
}

/* The folder can be removed only if no temporary file was left in it. */
static void test_round_trip(struct arena *arena, const char *folder)
{
    const char *path = path_join(arena, folder, ACCENTED ".JSON");
    EXPECT(folder_create(folder, &error) && folder_create(folder, &error));
    EXPECT(file_check_writable(path, &error) && file_kind(path) == FILE_ABSENT);
    EXPECT(write_string(path, "first and longer") && write_string(path, "a\nb\x1a\r\n"));
    EXPECT(holds(path, "a\nb\x1a\r\n"));
    struct strings paths = {0};
    EXPECT(folder_list(arena, folder, &paths, &error) && strings_has(&paths, path) &&
           paths.count == 1);
    EXPECT(file_remove(path) && file_remove(folder));
}

static void test_held_file_survives(struct arena *arena, const char *path)
{
    EXPECT(write_string(path, "old"));
    HANDLE holder = CreateFileW(wide_path(arena, path), GENERIC_READ,
                                FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    EXPECT(!write_string(path, "new") && strstr(error.message, path));
    handle_close(&holder);
    EXPECT(holds(path, "old"));
}

static void test_refusals(struct arena *arena, const char *folder)
{
    const char *path = path_join(arena, folder, "report.json");
    struct text content = {0};
    test_held_file_survives(arena, path);
    EXPECT(!file_read(path, 2, &content, &error) && strstr(error.message, "limit"));
    EXPECT(!folder_create(path, &error) && strstr(error.message, path));
    EXPECT(!folder_list(arena, path, &(struct strings){0}, &error));
    EXPECT(!write_string(folder, "x") && strstr(error.message, "is a folder"));
    EXPECT(!file_read(folder, 100, &content, &error) && strstr(error.message, "is a folder"));
    EXPECT(!file_check_writable(path_join(arena, folder, "absent\\report.json"), &error));
    EXPECT(!file_check_writable("", &error));
    EXPECT(file_remove(path));
    text_release(&content);
}

static void test_identity(struct arena *arena, const char *folder)
{
    const char *path = path_join(arena, folder, "report.json");
    const char *respelt = path_join(arena, folder, "./REPORT.json");
    const char *other = path_join(arena, folder, "other.json");
    EXPECT(file_is_same(path, respelt) && !file_is_same(path, other));
    EXPECT(file_kind(path) == FILE_ABSENT);

    EXPECT(write_string(path, "1") && write_string(other, "1"));
    EXPECT(file_is_same(path, respelt) && !file_is_same(path, other));
    EXPECT(file_is_same(folder, path_folder(arena, respelt)));
    EXPECT(file_kind(path) == FILE_REGULAR && file_kind("NUL") == FILE_STREAM);
    EXPECT(file_remove(path) && file_remove(other));
}

void test_file(struct arena *arena)
{
    const char *top = NULL;
    if (!EXPECT(folder_create_temporary(arena, &top, &error)))
        return;
    test_round_trip(arena, path_join(arena, top, ACCENTED));
    const char *deep = arena_format(arena, "%s/%0150d", top, 0);
    test_round_trip(arena, arena_format(arena, "%s/%0150d", deep, 1));
    test_refusals(arena, top);
    test_identity(arena, top);
    EXPECT(write_string("NUL", "gone"));
    EXPECT(path_ends_in_separator("a\\") && path_ends_in_separator("a/") &&
           !path_ends_in_separator(""));
    EXPECT(file_remove(deep) && file_remove(top));
}
