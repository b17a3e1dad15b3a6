#include "support.h"

#include "base/list.h"
#include "base/string.h"
#include "base/text.h"
#include "base/utf8.h"

#define REPLACEMENT "\xEF\xBF\xBD"

static void arena_gives_zeroed_aligned_memory_of_any_size(void **state)
{
    for (size_t size = 1; size < 300000; size = size * 3 + 1) {
        unsigned char *bytes = arena_alloc(arena_of(state), size, 1);
        require(bytes);
        assert_int_equal((uintptr_t)bytes % _Alignof(double), 0);
        assert_int_equal(bytes[0] | bytes[size / 2] | bytes[size - 1], 0);
        memset(bytes, 0xFF, size);
    }
}

static void arena_remembers_an_impossible_request(void **state)
{
    assert_null(arena_alloc(arena_of(state), SIZE_MAX / 2 + 2, 2));
    assert_non_null(arena_alloc(arena_of(state), 1, 1));
    assert_false(arena_check(arena_of(state), error_of(state)));
    assert_int_equal(error_of(state)->kind, ERROR_MEMORY);
}

static void list_keeps_its_items_as_it_grows(void **state)
{
    struct numbers list = {0};
    for (int i = 0; i < 10000; i++)
        LIST_PUSH(arena_of(state), &list, i);
    double expected = 0;
    FOR_EACH (const double, item, &list)
        assert_exactly(*item, expected++);
    assert_exactly(expected, 10000);
}

static void reserved_room_is_filled_without_moving(void **state)
{
    struct numbers list = {0};
    assert_true(LIST_RESERVE(arena_of(state), &list, 100));
    const double *before = list.items;
    for (int i = 0; i < 100; i++)
        LIST_PUSH(arena_of(state), &list, i);
    assert_ptr_equal(list.items, before);
}

static void text_is_formatted_at_every_length(void **state)
{
    (void)state;
    struct text text = {0};
    assert_string_equal(text_string(&text), "");
    for (int width = 1; width <= 600; width++) {
        text_truncate(&text, 0);
        text_format(&text, "%*s", width, "x");
        assert_int_equal(strlen(text_string(&text)), width);
    }
    text_drop_front(&text, 598);
    assert_string_equal(text_string(&text), " x");
    text_release(&text);
}

static void text_passes_its_failure_on(void **state)
{
    struct text text = {0};
    assert_false(text_reserve(&text, SIZE_MAX));
    text_add(&text, "lost");
    assert_string_equal(text_move_to_arena(&text, arena_of(state)), "");
    assert_false(arena_check(arena_of(state), error_of(state)));
}

static void error_gains_context_and_keeps_its_kind(void **state)
{
    error_set(error_of(state), ERROR_FILE, "line %d", 3);
    error_prefix(error_of(state), "%s", "a.json");
    assert_string_equal(error_of(state)->message, "a.json: line 3");
    assert_int_equal(error_of(state)->kind, ERROR_FILE);
}

static void globs_match_whole_strings(void **state)
{
    (void)state;
    assert_true(string_matches_glob("gap.two_queues.kernel", "gap.*.kernel"));
    assert_true(string_matches_glob("aab", "*a?"));
    assert_true(string_matches_glob("", "**"));
    assert_false(string_matches_glob("gap.two_queues.kernel_profiled", "gap.*.kernel"));
    assert_false(string_matches_glob("", "?"));
}

static void lists_hold_whole_items(void **state)
{
    (void)state;
    assert_true(string_list_has("copy, delay ,empty", ',', "delay"));
    assert_false(string_list_has("cl_khr_kernel_clock_2", ' ', "cl_khr_kernel_clock"));
}

static void slugs_are_safe_in_file_names(void **state)
{
    (void)state;
    char slug[12];
    string_slug(slug, sizeof slug, " ../Arc(TM) A770 Graphics");
    assert_string_equal(slug, "arc-tm-a770");
    string_slug(slug, sizeof slug, "???");
    assert_string_equal(slug, "");
}

static void hash_is_fnv_1a_with_the_terminator(void **state)
{
    (void)state;
    assert_true(string_hash(STRING_HASH_SEED, "a") ==
                UINT64_C(0xaf63dc4c8601ec8c) * UINT64_C(0x100000001b3));
}

static void characters_of_every_length_survive_utf8(void **state)
{
    (void)state;
    static const uint32_t edges[] = {1, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        utf8_add(&text, edges[i]);
    assert_int_equal(text.length, 2 * (1 + 2 + 3 + 4));
    const char *cursor = text_string(&text);
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        assert_int_equal(utf8_next(&cursor), edges[i]);
    text_release(&text);
}

static void malformed_utf8_is_replaced(void **state)
{
    (void)state;
    static const char *const malformed[] = {"\x80",         "\xC0\xAF",         "\xE2\x82",
                                            "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        const char *cursor = malformed[i];
        assert_int_equal(utf8_next(&cursor), UTF8_REPLACEMENT);
        assert_ptr_equal(cursor, malformed[i] + 1);
    }
}

static void cleaned_text_cannot_steer_a_terminal(void **state)
{
    assert_string_equal(utf8_clean(arena_of(state), "  a\x1B[2J\nb\xC2\x9B \t"),
                        "a" REPLACEMENT "[2J b" REPLACEMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(arena_gives_zeroed_aligned_memory_of_any_size),
        TEST(arena_remembers_an_impossible_request),
        TEST(list_keeps_its_items_as_it_grows),
        TEST(reserved_room_is_filled_without_moving),
        TEST(text_is_formatted_at_every_length),
        TEST(text_passes_its_failure_on),
        TEST(error_gains_context_and_keeps_its_kind),
        TEST(globs_match_whole_strings),
        TEST(lists_hold_whole_items),
        TEST(slugs_are_safe_in_file_names),
        TEST(hash_is_fnv_1a_with_the_terminator),
        TEST(characters_of_every_length_survive_utf8),
        TEST(malformed_utf8_is_replaced),
        TEST(cleaned_text_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
