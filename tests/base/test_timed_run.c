#include "support.h"

#include <stdio.h>

#include "base/os/program.h"

static bool carry_on(void *user)
{
    (void)user;
    return true;
}

static struct program_timing run_script(void **state, const char *script)
{
    const struct timed_run run = {&STRINGS("sh", "-c", script), &(struct strings){0}, 30 * NS_PER_S,
                                  carry_on};
    struct program_timing timing;
    require(program_time(arena_of(state), &run, &timing, error_of(state)));
    return timing;
}

static void the_last_words_survive_a_write_to_dev_stderr(void **state)
{
    const char *script = "echo a long first line >&2; echo b >/dev/stderr; echo the reason >&2";
    const struct program_timing timing = run_script(state, script);
    assert_string_equal(timing.last_printed, "b\nthe reason\n");
}

/* The script goes on once its standard error takes under 2 MiB, and would otherwise time out. */
static void only_the_end_of_much_output_is_kept_in_memory(void **state)
{
    const char *script = "yes | head -c 8000000 >&2; echo the reason >&2; "
                         "until [ $(stat -L -c %b /proc/$$/fd/2) -lt 4096 ]; do sleep 0.05; done";
    const struct program_timing timing = run_script(state, script);
    assert_false(timing.has_timed_out);
    assert_contains(timing.last_printed, "y\ny\nthe reason\n");
}

int main(void)
{
    /* Piped input would be refused. */
    if (!freopen("/dev/null", "r", stdin))
        return EXIT_FAILURE;

    const struct CMUnitTest tests[] = {
        TEST(the_last_words_survive_a_write_to_dev_stderr),
        TEST(only_the_end_of_much_output_is_kept_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
