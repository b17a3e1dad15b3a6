/* The analysis of traces that are made up here, so that the right answer is known. No driver. */
#include "support.h"

#include "trace/analysis/report.h"
#include "trace/functions.h"

/* The tests count from 0, and each clock from an origin of its own. */
#define HOST_ORIGIN_NS INT64_C(7000000000)
#define EVENT_ORIGIN_NS INT64_C(900000000000)
enum { ENQUEUE_NS = 1000 };
enum { SOLVE, SET_UP };

struct scene {
    struct arena *arena;
    struct trace_stream stream;
    struct call_total totals[FUNCTION_COUNT];
    struct steady_choice steady;
    struct report report;
};

static struct scene *new_scene(void **state)
{
    struct scene *scene = arena_alloc(arena_of(state), 1, sizeof *scene);
    require(scene);
    scene->arena = arena_of(state);
    scene->stream.host.totals = scene->totals;
    LIST_PUSH(scene->arena, &scene->stream.names, ((struct traced_name){"solve"}));
    LIST_PUSH(scene->arena, &scene->stream.names, ((struct traced_name){"set_up"}));
    return scene;
}

/* A launch of `solve`, whose enqueue call begins at QUEUED. It moves when the next is added. */
static struct traced_command *launch(struct scene *scene, int64_t queued, int64_t start,
                                     int64_t end)
{
    struct traced_command *command = LIST_ADD(scene->arena, &scene->stream.commands);
    require(command);
    *command = (struct traced_command){
        .row = {.host_begin = HOST_ORIGIN_NS + queued,
                .host_enqueued = HOST_ORIGIN_NS + queued + ENQUEUE_NS,
                .name = SOLVE},
        .caller.thread = 1,
        .function = FUNCTION_clEnqueueNDRangeKernel,
        .state = STATE_STAMPED,
    };

    const int64_t stamps[STAMP_COUNT] = {queued, queued, start, end};
    for (size_t i = 0; i < STAMP_COUNT; i++)
        command->row.stamps[i] = (uint64_t)(EVENT_ORIGIN_NS + stamps[i]);
    return command;
}

static struct traced_call *call(struct scene *scene, enum function function, int64_t begin,
                                int64_t end)
{
    struct traced_call *added = LIST_ADD(scene->arena, &scene->stream.host.calls);
    require(added);
    *added = (struct traced_call){
        .begin_ns = HOST_ORIGIN_NS + begin,
        .end_ns = HOST_ORIGIN_NS + end,
        .count = 1,
        .caller.thread = 1,
        .function = (uint8_t)function,
        .kind = CALL_OTHER,
    };
    return added;
}

static void finish(struct scene *scene, int64_t begin, int64_t end)
{
    struct traced_call *wait = call(scene, FUNCTION_clFinish, begin, end);
    wait->kind = CALL_FINISH;
    wait->after = wait->awaited = (uint32_t)scene->stream.commands.count;

    FOR_EACH (struct traced_command, command, &scene->stream.commands)
        if (command->row.host_done == 0)
            command->row.host_done = wait->end_ns;
}

/* Each round takes 20 µs: 4 on the driver, 10 running, 1 until clFinish returns, and 5 of the
 * host's own work. */
static void launch_and_wait(struct scene *scene, int64_t begin, int64_t rounds)
{
    for (int64_t now = begin; now < begin + rounds * 20000; now += 20000) {
        launch(scene, now, now + 4000, now + 14000);
        finish(scene, now + ENQUEUE_NS, now + 15000);
    }
}

static const struct device_report *analyse(struct scene *scene)
{
    struct traced_device device = {.streams = {&scene->stream, 1, 1}};
    shape_clear(&found_device_shape, &device.found);
    shape_clear(&platform_shape, &device.platform);
    device.found.identity.name = "Made up";
    device.found.identity.type = "gpu";
    device.found.capabilities.timer_resolution_ns = 1;

    const struct trace trace = {
        {&device, 1, 1}, TRACE_DEFAULT_LIMIT, scene->steady, .saw_calls = true};
    report_begin(scene->arena, &scene->report);
    require(trace_report(scene->arena, &trace, &(struct process){0}, NULL, &scene->report,
                         &(struct error){0}));
    require(scene->report.devices.count == 1);
    return scene->report.devices.items;
}

/* NaN unless the result is there and can be trusted. */
static double figure(const struct device_report *device, const char *id)
{
    const struct result *result = results_find_ok(&device->results, id);
    return result ? result->median : (double)NAN;
}

static const struct finding *finding(const struct device_report *device, const char *id)
{
    FOR_EACH (const struct finding, found, &device->findings)
        if (string_equal(found->id, id))
            return found;
    return NULL;
}

static void idle_time_is_the_hosts_until_the_enqueue_and_then_the_drivers(void **state)
{
    struct scene *scene = new_scene(state);
    launch(scene, 0, 3000, 10000);
    launch(scene, 15000, 17000, 30000); /* Enqueued 5 µs after the first has ended. */
    launch(scene, 20000, 31000, 35000); /* Enqueued while the second runs. */

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.span"), 35000);
    assert_exactly(figure(device, "trace.busy"), 7000 + 13000 + 4000);
    assert_exactly(figure(device, "trace.starved"), 5000);
    assert_exactly(figure(device, "trace.driver_wait"), 3000 + 2000 + 1000);
    assert_null(results_find(&device->results, "trace.unexplained"));
}

static void time_behind_a_user_event_is_the_hosts(void **state)
{
    struct scene *scene = new_scene(state);
    launch(scene, 0, 52000, 60000);
    call(scene, FUNCTION_clSetUserEventStatus, ENQUEUE_NS + 50000, 51500)->kind =
        CALL_SET_USER_EVENT;

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.starved"), 50000);
    assert_exactly(figure(device, "trace.driver_wait"), 2000);
}

static void the_steady_part_begins_after_builds_and_first_launches(void **state)
{
    struct scene *scene = new_scene(state);
    launch(scene, 0, 4000, 14000)->row.name = SET_UP;
    finish(scene, ENQUEUE_NS, 15000);
    call(scene, FUNCTION_clBuildProgram, 20000, 900000);
    launch_and_wait(scene, 1000000, 1 + 50);

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.start_up"), 1000000 + 20000);
    assert_exactly(figure(device, "trace.steady"), 49 * 20000 + 15000);
    assert_exactly(figure(device, "trace.steady.busy"), 50 * 10000);
    assert_exactly(figure(device, "trace.steady.on_driver"), 50 * 4000);
    assert_exactly(figure(device, "trace.steady.starved"), 49 * 6000);
    assert_exactly(figure(device, "trace.steady.in_waits"), 50 * 14000);
    assert_exactly(figure(device, "trace.steady.starved_in_own_work"), 49 * 5000);
    assert_exactly(figure(device, "trace.steady.starved_in_waits"), 49 * 1000);
}

static void the_user_can_choose_the_steady_part(void **state)
{
    struct scene *scene = new_scene(state);
    launch_and_wait(scene, 0, 50);
    scene->steady = (struct steady_choice){true, true, .from_ns = 200000, .until_ns = 500000};

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.steady"), 300000);
    assert_exactly(figure(device, "trace.steady.busy"), 15 * 10000);
}

static void end_before_start(struct scene *scene, size_t position)
{
    require(position < scene->stream.commands.count);
    uint64_t *stamps = scene->stream.commands.items[position].row.stamps;
    stamps[STAMP_END] = stamps[STAMP_START] - 2000;
}

static void the_time_around_a_faulty_command_is_unexplained(void **state)
{
    struct scene *scene = new_scene(state);
    launch_and_wait(scene, 0, 100);
    end_before_start(scene, 40);

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.span"), 99 * 20000 + 14000);
    assert_exactly(figure(device, "trace.busy"), 99 * 10000);
    assert_exactly(figure(device, "trace.driver_wait"), 98 * 4000);

    /* From the END before it to the START after it. */
    assert_exactly(figure(device, "trace.unexplained"), 30000);
    assert_non_null(finding(device, "bad_timestamps"));
}

static void many_faulty_commands_leave_only_the_hosts_times(void **state)
{
    struct scene *scene = new_scene(state);
    launch_and_wait(scene, 0, 100);
    for (size_t i = 0; i < 100; i += 5)
        end_before_start(scene, i);

    const struct device_report *device = analyse(scene);
    const struct result *busy = results_find(&device->results, "trace.busy");
    require(busy);
    assert_int_equal(busy->status, RESULT_UNTRUSTED);
    assert_exactly(figure(device, "trace.solve.enqueue"), ENQUEUE_NS);
}

static void a_wait_after_each_launch_is_found_with_the_time_that_it_loses(void **state)
{
    struct scene *scene = new_scene(state);
    launch_and_wait(scene, 0, 30);

    const struct finding *waits = finding(analyse(scene), "sync_dominates");
    require(waits);
    assert_contains(waits->summary, "solve (30 of 30) with clFinish");
    assert_exactly(waits->time_lost_ns, 28 * (6000 + 4000) + 1000);
}

static void one_wait_at_the_end_is_no_finding(void **state)
{
    struct scene *scene = new_scene(state);
    for (int64_t i = 0; i < 30; i++)
        launch(scene, i * ENQUEUE_NS, 4000 + i * 11000, 14000 + i * 11000);
    finish(scene, INT64_C(30) * ENQUEUE_NS, 340000);

    assert_null(finding(analyse(scene), "sync_dominates"));
}

static void nor_are_fewer_than_ten_waits(void **state)
{
    for (int64_t rounds = 9; rounds <= 10; rounds++) {
        struct scene *scene = new_scene(state);
        launch_and_wait(scene, 0, rounds);
        assert_int_equal(finding(analyse(scene), "sync_dominates") != NULL, rounds == 10);
    }
}

/* Transfers that start 600 µs late take turns with kernels, and the host waits for each. */
static void a_kind_of_command_that_starts_late_is_not_blamed_on_the_waits(void **state)
{
    struct scene *scene = new_scene(state);
    LIST_PUSH(scene->arena, &scene->stream.names,
              ((struct traced_name){"read-buffer", COMMAND_COPY}));
    for (int64_t now = 0; now < INT64_C(30) * 640000; now += 640000) {
        launch_and_wait(scene, now, 1);
        struct traced_command *read = launch(scene, now + 20000, now + 620000, now + 630000);
        read->row.name = 2;
        read->function = FUNCTION_clEnqueueReadBuffer;
        finish(scene, now + 20000 + ENQUEUE_NS, now + 631000);
    }

    const struct device_report *device = analyse(scene);
    require(device->findings.count > 0);
    assert_string_equal(device->findings.items[0].id, "slow_start");
    assert_string_equal(device->findings.items[0].evidence.items[0],
                        "trace.read-buffer.driver_wait");
}

static void the_recorders_time_is_neither_the_programs_nor_the_drivers(void **state)
{
    struct scene *scene = new_scene(state);
    launch_and_wait(scene, 0, 51);
    FOR_EACH (struct traced_command, command, &scene->stream.commands)
        command->caller.recorder_ns = 5000;

    const struct device_report *device = analyse(scene);
    assert_exactly(figure(device, "trace.account.recorder"), 49 * 5000);
    assert_exactly(figure(device, "trace.account.on_driver"), 50 * (4000 - ENQUEUE_NS));
    assert_null(results_find(&device->results, "trace.account.own_work"));
}

static void a_kernel_with_two_speeds_is_named(void **state)
{
    struct scene *scene = new_scene(state);
    int64_t now = 0;
    for (int i = 0; i <= 100; i++) {
        const int64_t end = now + (i % 4 ? 100000 : 900000);
        launch(scene, now, now + 2000, end);
        finish(scene, now + ENQUEUE_NS, end + 500);
        now = end + 1000;
    }

    const struct result *running = results_find(&analyse(scene)->results, "trace.account.running");
    require(running);
    assert_string_equal(properties_text(&running->observed, TRACE_GOES_WITH_KEY),
                        "Some are slow: one launch in 4 takes 75% of that time.");
}

/* Commands on queues of their own, which may overlap and overtake each other. */
static void launch_at_random(struct scene *scene, uint64_t *seed)
{
    int64_t queued = 0;
    launch(scene, 0, 1, 2);
    for (size_t left = 1 + random_below(seed, 30); left > 0; left--) {
        queued += ENQUEUE_NS + (int64_t)random_below(seed, 3000);
        const int64_t start = queued + (int64_t)random_below(seed, 4000);
        const int64_t end = start + 1 + (int64_t)random_below(seed, 3000);
        launch(scene, queued, start, end)->row.queue = (uint16_t)left;
    }
}

struct parts {
    double busy_ns;
    double starved_ns;
    double driver_ns;
};

/* Gives one nanosecond to its part, as docs/tracing.md defines them. False after the last END. */
static bool count_moment(const struct traced_commands *commands, uint64_t now, struct parts *parts)
{
    const uint64_t *next = NULL;
    FOR_EACH (const struct traced_command, command, commands) {
        const uint64_t *stamps = command->row.stamps;
        if (stamps[STAMP_START] <= now && now < stamps[STAMP_END]) {
            parts->busy_ns++;
            return true;
        }
        if (stamps[STAMP_START] > now && (!next || stamps[STAMP_START] < next[STAMP_START]))
            next = stamps;
    }

    if (next && next[STAMP_QUEUED] <= now)
        parts->driver_ns++;
    else if (next)
        parts->starved_ns++;
    return next != NULL;
}

static void the_parts_add_up_to_the_span_and_match_a_count_of_every_moment(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        struct scene *scene = new_scene(state);
        launch_at_random(scene, &seed);

        struct parts counted = {0};
        uint64_t now = EVENT_ORIGIN_NS;
        while (count_moment(&scene->stream.commands, now, &counted))
            now++;

        const struct device_report *device = analyse(scene);
        assert_exactly(figure(device, "trace.span"), now - EVENT_ORIGIN_NS);
        assert_exactly(figure(device, "trace.busy"), counted.busy_ns);
        assert_exactly(figure(device, "trace.starved"), counted.starved_ns);
        assert_exactly(figure(device, "trace.driver_wait"), counted.driver_ns);
    }
}

static void they_add_up_too_where_commands_have_no_stamps(void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < 100; round++) {
        struct scene *scene = new_scene(state);
        launch_at_random(scene, &seed);

        uint64_t last_end = 0;
        FOR_EACH (struct traced_command, command, &scene->stream.commands) {
            if (last_end > 0 && random_below(&seed, 4) == 0)
                command->state = STATE_UNFINISHED;
            else if (command->row.stamps[STAMP_END] > last_end)
                last_end = command->row.stamps[STAMP_END];
        }

        const struct device_report *device = analyse(scene);
        const double sum_ns = figure(device, "trace.busy") + figure(device, "trace.starved") +
                              figure(device, "trace.driver_wait") +
                              fmax(figure(device, "trace.unexplained"), 0);
        assert_exactly(sum_ns, last_end - EVENT_ORIGIN_NS);
    }
}

static void the_account_adds_up_whatever_the_threads_waits_and_stamps(void **state)
{
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        struct scene *scene = new_scene(state);
        launch_at_random(scene, &seed);
        int64_t now = 0;
        FOR_EACH (struct traced_command, command, &scene->stream.commands) {
            command->caller = (struct caller){(uint32_t)random_below(&seed, 900),
                                              .thread = (uint16_t)(1 + random_below(&seed, 2))};
            command->state = (uint8_t)(random_below(&seed, 2) ? STATE_STAMPED
                                                              : random_below(&seed, STATE_COUNT));
            now = command->row.host_enqueued - HOST_ORIGIN_NS;
        }
        finish(scene, now, now + 8000);

        const struct device_report *device = analyse(scene);
        double sum_ns = 0;
        FOR_EACH (const struct result, result, &device->results)
            sum_ns += string_equal(result->part_of, TRACE_ACCOUNT) ? result->median : 0;
        assert_true(fabs(sum_ns - figure(device, TRACE_STEADY)) < 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(idle_time_is_the_hosts_until_the_enqueue_and_then_the_drivers),
        TEST(time_behind_a_user_event_is_the_hosts),
        TEST(the_steady_part_begins_after_builds_and_first_launches),
        TEST(the_user_can_choose_the_steady_part),
        TEST(the_time_around_a_faulty_command_is_unexplained),
        TEST(many_faulty_commands_leave_only_the_hosts_times),
        TEST(a_wait_after_each_launch_is_found_with_the_time_that_it_loses),
        TEST(one_wait_at_the_end_is_no_finding),
        TEST(nor_are_fewer_than_ten_waits),
        TEST(a_kind_of_command_that_starts_late_is_not_blamed_on_the_waits),
        TEST(the_recorders_time_is_neither_the_programs_nor_the_drivers),
        TEST(a_kernel_with_two_speeds_is_named),
        TEST(the_account_adds_up_whatever_the_threads_waits_and_stamps),
        TEST(the_parts_add_up_to_the_span_and_match_a_count_of_every_moment),
        TEST(they_add_up_too_where_commands_have_no_stamps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
