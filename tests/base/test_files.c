#include "support.h"

#include "base/os/file.h"
#include "base/string.h"

static const char *new_folder(void **state)
{
    const char *folder = NULL;
    require(folder_create_temporary(arena_of(state), &folder, error_of(state)));
    return folder;
}

static const char *put(void **state, const char *folder, const char *name, const char *content)
{
    const char *path = path_join(arena_of(state), folder, name);
    struct text text = {0};
    text_add(&text, content);
    assert_true(file_replace(path, &text, error_of(state)));
    text_release(&text);
    return path;
}

static const char *get(void **state, const char *path, size_t limit)
{
    struct text text = {0};
    const bool was_read = file_read(path, limit, &text, error_of(state));
    const char *content = text_move_to_arena(&text, arena_of(state));
    return was_read ? content : NULL;
}

static void replacing_leaves_only_the_new_content(void **state)
{
    const char *folder = new_folder(state);
    put(state, folder, "µ.json", "the old, longer content");
    const char *path = put(state, folder, "µ.json", "new\r\n");
    assert_string_equal(get(state, path, 100), "new\r\n");
    assert_true(file_check_writable(path, error_of(state)));
    assert_true(file_remove(path) && file_remove(folder));
}

static void a_file_past_the_limit_is_refused_by_name(void **state)
{
    const char *folder = new_folder(state);
    const char *path = put(state, folder, "long.json", "12345");
    assert_non_null(get(state, path, 5));
    assert_null(get(state, path, 4));
    assert_contains(error_of(state)->message, "long.json");
    assert_true(file_remove(path) && file_remove(folder));
}

static void a_missing_folder_is_not_writable(void **state)
{
    const char *folder = new_folder(state);
    const char *absent = path_join(arena_of(state), folder, "absent");
    assert_false(file_check_writable(path_join(arena_of(state), absent, "a"), error_of(state)));
    assert_int_equal(error_of(state)->kind, ERROR_FILE);
    assert_contains(error_of(state)->message, "absent");
    assert_true(file_remove(folder));
}

static void a_listing_is_sorted_and_whole(void **state)
{
    const char *folder = new_folder(state);
    const char *paths[] = {put(state, folder, "b.json", "1"), put(state, folder, "a.json", "1"),
                           put(state, folder, ".c.json", "1"), put(state, folder, "d.txt", "1")};
    struct strings listed = {0};
    assert_true(folder_list(arena_of(state), folder, &listed, error_of(state)));
    require(listed.count == 4);
    assert_string_equal(listed.items[0], paths[2]);
    assert_string_equal(listed.items[1], paths[1]);
    assert_string_equal(listed.items[2], paths[0]);
    assert_string_equal(listed.items[3], paths[3]);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(file_remove(paths[i]));
    assert_true(file_remove(folder));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(replacing_leaves_only_the_new_content),
        TEST(a_file_past_the_limit_is_refused_by_name),
        TEST(a_missing_folder_is_not_writable),
        TEST(a_listing_is_sorted_and_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
