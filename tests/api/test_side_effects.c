/* What cll_measure leaves behind in its caller. The platform has a device on which every launch
 * takes 2 µs longer once a callback has been set, then one whose clEnqueueMapBuffer fails. */
#include "support.h"

#include <CL/cl.h>
#include <cllatency.h>
#include <dirent.h>
#include <fenv.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SOUND, FAULTY, DEVICES };
enum { QUERY_LIVE_OBJECTS = 0x7F00, USUAL_ROUND_TRIP_NS = 13000 };

static cl_device_id devices[DEVICES];

static size_t count_entries(const char *path)
{
    DIR *folder = opendir(path);
    require(folder);

    size_t count = 0;
    while (readdir(folder))
        count++;
    require(closedir(folder) == 0);
    return count;
}

static const char *describe_signals(struct arena *arena)
{
    sigset_t blocked;
    require(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0);

    const char *text = "";
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        require(sigaction(number, NULL, &action) == 0);
        text = arena_format(arena, "%s %d%d%d", text, sigismember(&blocked, number),
                            action.sa_handler == SIG_DFL, action.sa_handler == SIG_IGN);
    }
    return text;
}

/* As text, so that a failure shows what has changed. */
static const char *describe_process(struct arena *arena)
{
    cpu_set_t cpus;
    require(sched_getaffinity(0, sizeof cpus, &cpus) == 0);

    const char *text = arena_format(
        arena, "%zu threads, %zu files, %d CPUs, slack %d, nice %d, rounding %d, %s, signals%s",
        count_entries("/proc/self/task"), count_entries("/proc/self/fd"), CPU_COUNT(&cpus),
        prctl(PR_GET_TIMERSLACK), getpriority(PRIO_PROCESS, 0), fegetround(),
        setlocale(LC_ALL, NULL), describe_signals(arena));

    for (size_t i = 0; i < DEVICES; i++) {
        cl_uint objects = 0;
        require(!clGetDeviceInfo(devices[i], QUERY_LIVE_OBJECTS, sizeof objects, &objects, NULL));
        text = arena_format(arena, "%s, %u OpenCL objects", text, objects);
    }
    for (char **variable = environ; *variable; variable++)
        text = arena_format(arena, "%s %s", text, *variable);
    return text;
}

static const cll_result *result_of(const cll_report *report, const char *id)
{
    return cll_device_find_result(cll_report_device(report, 0), id);
}

/* What a launch of the program's own would take now. */
static double round_trip_ns(void)
{
    cll_session *session = cll_session_create();
    cll_report *report = NULL;
    assert_int_equal(cll_session_set(session, "experiments", "observer"), CLL_OK);
    assert_int_equal(cll_measure(session, devices, 1, &report), CLL_OK);

    const double median_ns = cll_result_number(result_of(report, "observer.plain"), "median");
    cll_report_destroy(report);
    cll_session_destroy(session);
    return median_ns;
}

static void assert_deferred_parts_are(const cll_report *report, const char *status)
{
    static const char *const ids[] = {"sync.callback", "waiting.callback.cpu_share",
                                      "waiting.callback.late", "objects.live_buffers_1000",
                                      "objects.live_events_10"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        assert_string_equal(cll_result_text(result_of(report, ids[i]), "status"), status);
}

static void by_default_nothing_is_left_behind(void **state)
{
    const char *before = describe_process(arena_of(state));
    cll_session *session = cll_session_create();
    cll_report *report = NULL;
    assert_int_equal(cll_measure(session, devices, 1, &report), CLL_OK);
    assert_string_equal(describe_process(arena_of(state)), before);
    assert_exactly(round_trip_ns(), USUAL_ROUND_TRIP_NS);

    assert_deferred_parts_are(report, "skipped");
    assert_contains(cll_result_text(result_of(report, "sync.callback"), "reason"), "side_effects");
    assert_string_equal(cll_result_text(result_of(report, "sync.poll"), "status"), "ok");
    assert_exactly(cll_report_number(report, "complete"), 1);
    cll_report_destroy(report);
    cll_session_destroy(session);
}

static int cancel_after(void *steps_left, const char *step, double fraction_done)
{
    (void)step;
    (void)fraction_done;
    return --*(int *)steps_left <= 0;
}

static void nor_after_a_failure_or_a_cancellation_at_any_step(void **state)
{
    const char *before = describe_process(arena_of(state));
    cll_session *session = cll_session_create();
    assert_int_equal(cll_session_set(session, "samples", "10"), CLL_OK);

    cll_status status = CLL_CANCELLED;
    for (int steps = 1; status == CLL_CANCELLED; steps += 3) {
        cll_report *report = NULL;
        cll_session_on_progress(session, cancel_after, &(int){steps});
        status = cll_measure(session, &devices[FAULTY], 1, &report);
        cll_report_destroy(report);
        assert_string_equal(describe_process(arena_of(state)), before);
    }
    assert_int_equal(status, CLL_ERROR_DRIVER);
    cll_session_destroy(session);
}

/* It comes last, because the driver stays slower. */
static void a_caller_may_ask_for_what_has_side_effects(void **state)
{
    (void)state;
    cll_session *session = cll_session_create();
    cll_report *report = NULL;
    assert_int_equal(cll_session_set(session, "side_effects", "yes"), CLL_ERROR_USAGE);
    assert_contains(cll_session_error(session), "side_effects: 'yes' is not true or false");

    assert_int_equal(cll_session_set(session, "side_effects", "true"), CLL_OK);
    assert_int_equal(cll_measure(session, devices, 1, &report), CLL_OK);
    assert_deferred_parts_are(report, "ok");
    assert_exactly(cll_result_number(result_of(report, "idle.no_pause"), "median"),
                   USUAL_ROUND_TRIP_NS);
    assert_exactly(round_trip_ns(), USUAL_ROUND_TRIP_NS + 2000);
    cll_report_destroy(report);
    cll_session_destroy(session);
}

int main(void)
{
    cl_platform_id platform = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, DEVICES, devices, NULL))
        return EXIT_FAILURE;

    const struct CMUnitTest tests[] = {
        TEST(by_default_nothing_is_left_behind),
        TEST(nor_after_a_failure_or_a_cancellation_at_any_step),
        TEST(a_caller_may_ask_for_what_has_side_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
