/* cc measure.c $(pkg-config --cflags --libs cllatency OpenCL) */
#include <CL/cl.h>
#include <cllatency.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return fputs("The first OpenCL platform has no device.\n", stderr), 1;

    cll_session *session = cll_session_create();
    cll_report *report = NULL;
    const int failed = cll_session_set(session, "experiments", "launch") ||
                       cll_measure(session, &device, 1, &report) ||
                       cll_report_save(session, report, "report.json", NULL);
    const cll_result *trip =
        cll_device_find_result(cll_report_device(report, 0), "launch.round_trip");
    if (failed)
        (void)fprintf(stderr, "%s\n", cll_session_error(session));
    else
        printf("round trip: %.1f us\n", cll_result_number(trip, "median") / 1000);
    cll_report_destroy(report);
    cll_session_destroy(session);
    return failed;
}
