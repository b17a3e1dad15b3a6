/* How the turn passes between live workers. This program is its own worker, and follows a script in
 * which `b` is a block, `t` the end of a task, and `x` an exit without a word. */
#include "support.h"

#include "base/os/child.h"
#include "base/os/clock.h"
#include "sweep/launcher.h"

static const char *own_path;

static void send(enum message_kind kind, const struct shape *shape, const void *object)
{
    struct text message = {0};
    wire_append(&message, kind, shape, object);
    if (!parent_send(&message))
        parent_leave(EXIT_FAILURE);
    text_release(&message);
}

static void yield(void)
{
    send(MESSAGE_YIELD, &note_shape, &(struct note){""});
    if (!parent_await_resume())
        parent_leave(EXIT_FAILURE);
}

/* It sends the time of each block as a control. */
static _Noreturn void act_as_worker(const struct text *request)
{
    struct arena arena = {0};
    struct wire_record record;
    struct job job;
    if (!wire_next(request, &(size_t){0}, &record) ||
        !wire_decode(&arena, &record, &job_shape, &job, &(struct error){0}))
        parent_leave(EXIT_FAILURE);

    struct surroundings blocks = {0};
    for (const char *step = job.tasks.items[0]; *step; step++) {
        if (*step == 'x')
            parent_leave(8);
        if (*step == 't') {
            send(MESSAGE_PROFILE, &profile_shape, &job.profile);
            continue;
        }

        yield();
        properties_set_number(&arena, &blocks.controls, step, (double)clock_now_ns());
        send(MESSAGE_SURROUNDINGS, &surroundings_shape, &blocks);
    }
    send(MESSAGE_DONE, &note_shape, &(struct note){""});
    parent_leave(EXIT_SUCCESS);
}

struct block {
    double time_ns;
    char worker[2];
};

LIST_TYPE(blocks, struct block);

static int compare_times(const void *left_block, const void *right_block)
{
    const struct block *left = left_block;
    const struct block *right = right_block;
    return (left->time_ns > right->time_ns) - (left->time_ns < right->time_ns);
}

/* Gives the workers' letters in the order in which their blocks ran. */
static const char *take_turns(void **state, const char *scripts[], size_t count,
                              struct worker_outcome outcomes[])
{
    struct arena *arena = arena_of(state);
    const struct launcher launcher = {arena, .program = own_path, .timeout_ns = 100 * NS_PER_S};
    const struct launcher *launchers[MOST_LIVE_WORKERS];
    struct job jobs[MOST_LIVE_WORKERS];
    for (size_t i = 0; i < count; i++) {
        launchers[i] = &launcher;
        shape_clear(&job_shape, &jobs[i]);
        jobs[i].tasks = (struct strings){&scripts[i], 1, 1};
    }
    require(workers_run_in_turns(launchers, jobs, outcomes, count, error_of(state)));

    struct blocks blocks = {0};
    for (size_t i = 0; i < count; i++)
        FOR_EACH (const struct property, time, &outcomes[i].surroundings.controls)
            LIST_PUSH(arena, &blocks, ((struct block){time->number, {(char)('A' + i)}}));
    LIST_SORT(&blocks, compare_times);

    struct strings letters = {0};
    FOR_EACH (const struct block, block, &blocks)
        LIST_PUSH(arena, &letters, block->worker);
    return strings_join(arena, &letters, "");
}

static void workers_alternate_block_by_block(void **state)
{
    struct worker_outcome outcomes[3];
    const char *scripts[] = {"bbtbt", "bbtbt", "bbtbt"};
    assert_string_equal(take_turns(state, scripts, 3, outcomes), "ABCABCABC");
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        assert_int_equal(outcomes[i].ending, WORKER_DONE);
        assert_int_equal(outcomes[i].tasks_done, 2);
    }
}

static void none_begins_a_task_until_all_have_ended_the_last(void **state)
{
    struct worker_outcome outcomes[2];
    const char *scripts[] = {"btbbt", "bbbtbbt"};
    assert_string_equal(take_turns(state, scripts, 2, outcomes), "ABBBABAB");
}

static void the_others_go_on_when_one_dies(void **state)
{
    struct worker_outcome outcomes[3];
    const char *scripts[] = {"btbbt", "btbx", "btbbt"};
    assert_string_equal(take_turns(state, scripts, 3, outcomes), "ABCABCAC");
    assert_int_equal(outcomes[1].ending, WORKER_FAILED);
    assert_int_equal(outcomes[1].tasks_done, 1);
    assert_contains(outcomes[1].reason, "exited with status 8");
    assert_int_equal(outcomes[2].ending, WORKER_DONE);
}

int main(int count, char **arguments)
{
    struct text request = {0};
    if (parent_connect(&request, &(struct error){0}))
        act_as_worker(&request);
    text_release(&request);

    own_path = count > 0 ? arguments[0] : "";
    const struct CMUnitTest tests[] = {
        TEST(workers_alternate_block_by_block),
        TEST(none_begins_a_task_until_all_have_ended_the_last),
        TEST(the_others_go_on_when_one_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
