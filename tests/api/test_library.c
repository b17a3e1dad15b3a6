/* Uses the library as a program would. The platform has a sound device, then one whose
 * clWaitForEvents fails. */
#include "support.h"

#include <CL/cl.h>
#include <cllatency.h>

enum { SOUND, FAULTY, DEVICES };

struct user {
    cll_session *session;
    cll_report *report;
    cl_device_id devices[DEVICES];
    double fraction_done;
    const char *cancel_at;
};

static int begin(void **state)
{
    struct user *user = *state = calloc(1, sizeof *user);
    cl_platform_id platform = NULL;
    if (!user || clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, DEVICES, user->devices, NULL))
        return -1;
    user->session = cll_session_create();
    return (int)cll_session_set(user->session, "samples", "50");
}

static int end(void **state)
{
    struct user *user = *state;
    cll_report_destroy(user->report);
    cll_session_destroy(user->session);
    free(user);
    return 0;
}

static const cll_result *result_of(const struct user *user, size_t device, const char *id)
{
    return cll_device_find_result(cll_report_device(user->report, device), id);
}

static void a_device_is_measured_once_without_cold_or_a_risky_clock(void **state)
{
    struct user *user = *state;
    assert_int_equal(cll_measure(user->session, user->devices, 1, &user->report), CLL_OK);
    assert_string_equal(cll_session_error(user->session), "");
    const cll_device *device = cll_report_device(user->report, 0);
    assert_string_equal(cll_device_text(device, "timestamps.trust"), "ok");
    assert_string_equal(cll_device_text(device, "delay.clock"), "loop");
    assert_string_equal(cll_finding_text(cll_device_finding(device, 0), "id"), "slow_dispatch");
    assert_null(result_of(user, 0, "cold.context"));
    assert_null(cll_report_device(user->report, 1));

    const cll_result *phase = result_of(user, 0, "launch.submit_to_start");
    const double *samples = NULL;
    assert_exactly(cll_result_number(phase, "median"), 456000);
    assert_exactly(cll_result_number(phase, "parameters.items"), 1024);
    require(cll_result_samples(phase, 0, &samples) == 50);
    assert_exactly(samples[49], 456000);
    assert_int_equal(cll_result_samples(phase, 1, &samples), 0);
    assert_exactly(cll_result_number(phase, "id"), NAN);
    assert_null(cll_result_text(phase, "no_such_field"));
}

static void a_workload_is_played_alone(void **state)
{
    struct user *user = *state;
    assert_int_equal(cll_session_set(user->session, "workload", "absent.json"), CLL_ERROR_FILE);
    assert_int_equal(cll_session_set(user->session, "workload", "loop.json"), CLL_OK);
    assert_int_equal(cll_measure(user->session, user->devices, 1, &user->report), CLL_OK);

    assert_exactly(cll_result_number(result_of(user, 0, "workload.iteration"), "median"), 470000);
    assert_null(result_of(user, 0, "launch.round_trip"));
}

static void a_saved_report_loads_again(void **state)
{
    struct user *user = *state;
    assert_int_equal(cll_session_set(user->session, "label", "µ"), CLL_OK);
    assert_int_equal(cll_measure(user->session, user->devices, 1, &user->report), CLL_OK);
    assert_int_equal(cll_report_save(user->session, user->report, "saved", NULL), CLL_OK);
    assert_int_equal(cll_report_save(user->session, user->report, "saved", "pdf"), CLL_ERROR_USAGE);
    assert_int_equal(cll_report_save(user->session, user->report, "saved", "csv"), CLL_ERROR_USAGE);
    assert_int_equal(cll_report_save(user->session, user->report, "absent/a", NULL),
                     CLL_ERROR_FILE);
    cll_report_destroy(user->report);
    assert_int_equal(cll_report_load(user->session, "saved", &user->report), CLL_OK);
    assert_string_equal(cll_report_text(user->report, "label"), "µ");
    assert_exactly(cll_report_number(user->report, "complete"), 1);
}

static void errors_name_their_cause(void **state)
{
    struct user *user = *state;
    assert_int_equal(cll_session_set(user->session, "launch.kernel", "add"), CLL_ERROR_USAGE);
    assert_contains(cll_session_error(user->session), "copy,delay,empty");
    assert_int_equal(cll_report_load(user->session, "absent.json", &user->report), CLL_ERROR_FILE);
    assert_contains(cll_session_error(user->session), "absent.json");
    assert_int_equal(cll_session_set(user->session, "experiments", "cold"), CLL_OK);
    assert_int_equal(cll_measure(user->session, user->devices, 1, &user->report), CLL_ERROR_USAGE);
    assert_contains(cll_session_error(user->session), "fresh process");
    assert_null(user->report);
}

static void null_is_an_error_and_no_crash(void **state)
{
    struct user *user = *state;
    cl_device_id none = NULL;
    assert_int_equal(cll_session_set(NULL, "raw", "true"), CLL_ERROR_USAGE);
    assert_int_equal(cll_session_set(user->session, "raw", NULL), CLL_ERROR_USAGE);
    assert_int_equal(cll_measure(user->session, &none, 1, &user->report), CLL_ERROR_USAGE);
    assert_int_equal(cll_measure(user->session, user->devices, 1, NULL), CLL_ERROR_USAGE);
    assert_int_equal(cll_report_save(user->session, NULL, "a.json", NULL), CLL_ERROR_USAGE);
    assert_exactly(cll_result_number(result_of(user, 0, NULL), "median"), NAN);
}

static void a_drivers_error_costs_only_its_experiment(void **state)
{
    struct user *user = *state;
    assert_int_equal(cll_measure(user->session, user->devices, DEVICES, &user->report),
                     CLL_ERROR_DRIVER);
    assert_contains(cll_session_error(user->session), "CL_OUT_OF_RESOURCES");
    assert_string_equal(cll_result_text(result_of(user, SOUND, "sync.each"), "status"), "ok");
    assert_string_equal(cll_result_text(result_of(user, FAULTY, "sync.each"), "status"), "failed");
    assert_exactly(cll_result_number(result_of(user, FAULTY, "observer.plain"), "median"), 13000);
}

static int follow(void *data, const char *step, double fraction_done)
{
    struct user *user = data;
    assert_true(fraction_done >= user->fraction_done && fraction_done <= 1);
    user->fraction_done = fraction_done;
    return strstr(step, user->cancel_at) != NULL;
}

static void cancelling_keeps_what_was_measured(void **state)
{
    struct user *user = *state;
    user->cancel_at = "observer";
    cll_session_on_progress(user->session, follow, user);
    assert_int_equal(cll_measure(user->session, user->devices, 1, &user->report), CLL_CANCELLED);
    assert_true(user->fraction_done > 0);
    assert_exactly(cll_report_number(user->report, "complete"), 0);
    assert_string_equal(cll_result_text(result_of(user, 0, "sync.each"), "status"), "ok");
    assert_string_equal(cll_result_text(result_of(user, 0, "idle.no_pause"), "status"), "skipped");
}

#define USER_TEST(function) cmocka_unit_test_setup_teardown(function, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        USER_TEST(a_device_is_measured_once_without_cold_or_a_risky_clock),
        USER_TEST(a_workload_is_played_alone),
        USER_TEST(a_saved_report_loads_again),
        USER_TEST(errors_name_their_cause),
        USER_TEST(null_is_an_error_and_no_crash),
        USER_TEST(a_drivers_error_costs_only_its_experiment),
        USER_TEST(cancelling_keeps_what_was_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
