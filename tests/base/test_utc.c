#include "support.h"

#include "base/os/clock.h"

static void every_spelling_of_a_time_gives_the_same_second(void **state)
{
    static const char *const spellings[] = {
        "2024-02-29T09:00:07Z",   "2024-02-29 09:00:07",       "20240229T090007Z",
        "2024-02-29T09:00:07.9Z", "2024-02-29T14:30:07+05:30", "2024-02-28T23:00:07,1234567-1000"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_exactly(utc_parse(spellings[i]), 1709197207);
    assert_string_equal(utc_text(arena_of(state), 1709197207), spellings[0]);
}

static void what_is_no_time_is_not_made_into_one(void **state)
{
    (void)state;
    static const char *const texts[] = {"",
                                        "2024-02-29",
                                        "0000-00-00T00:00:00Z",
                                        "2024-13-01T09:00:00Z",
                                        "2023-02-29T09:00:00Z",
                                        "2024-02-29T25:00:00Z",
                                        "2024-02-29T09:60:00Z",
                                        "2024-02-29T09:00:61Z",
                                        "2024-02-29T09:00:0712Z",
                                        "2024-02-29T09:00:07+99:00",
                                        "2024-02-29T09:00:07 CET"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!isnan(utc_parse(texts[i])))
            fail_msg("'%s' was accepted", texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_spelling_of_a_time_gives_the_same_second),
        TEST(what_is_no_time_is_not_made_into_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
