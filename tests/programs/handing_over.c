/* handing-over report=FILE [KEY=VALUE]...: traces itself through libcllatency. */
#include <cllatency.h>
#include <stdio.h>
#include <stdlib.h>

#include "../bench/bare/bare.h"

static void expect(cll_session *session, cll_status status, cll_status expected)
{
    if (status != expected)
        die("status %d, not %d: %s", status, expected, cll_session_error(session));
    if (status != CLL_OK)
        puts(cll_session_error(session));
}

static void hand_over(cll_session *session, cl_event event, const char *name, cll_status expected)
{
    expect(session, cll_trace_add(session, event, name), expected);
    CHECK(clReleaseEvent, event);
}

static void misuse(cll_session *session, cl_command_queue queue, const struct launch *launch)
{
    cll_report *report = NULL;
    cl_event event = NULL;
    expect(session, cll_trace_report(session, &report), CLL_ERROR_USAGE);
    expect(session, cll_trace_add(session, NULL, "name"), CLL_ERROR_USAGE);
    round_trip(new_queue(0), launch, &event);
    hand_over(session, event, "unprofiled", CLL_ERROR_USAGE);
    round_trip(queue, launch, &event);
    hand_over(session, event, "", CLL_ERROR_USAGE);
    CHECK(clEnqueueMarkerWithWaitList, queue, 0, NULL, &event);
    hand_over(session, event, "marker", CLL_ERROR_USAGE);
}

int main(int count, char **words)
{
    options_keep(words + (count > 0));
    find_device();
    const struct launch launch = new_empty_launch(1, 1);
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cll_session *session = cll_session_create();
    cll_report *report = NULL;
    cl_event event = NULL;
    misuse(session, queue, &launch);

    const int data = 0;
    CHECK(clEnqueueWriteBuffer, queue, new_buffer(sizeof data, NULL), CL_TRUE, 0, sizeof data,
          &data, 0, NULL, &event);
    hand_over(session, event, "upload", CLL_OK);
    for (size_t i = 0; i < option("launches", 100); i++) {
        enqueue(queue, &launch, &event);
        hand_over(session, event, option_text("name", "solve"), CLL_OK);
        if ((i + 1) % option("every", 1) == 0)
            CHECK(clFinish, queue);
    }
    expect(session, cll_trace_report(session, &report), CLL_OK);
    expect(session, cll_report_save(session, report, option_text("report", ""), NULL), CLL_OK);
    cll_report_destroy(report);

    /* The session has started afresh, and gives back an event that it still holds. */
    expect(session, cll_trace_report(session, &report), CLL_ERROR_USAGE);
    cl_uint references[2] = {0};
    round_trip(queue, &launch, &event);
    expect(session, cll_trace_add(session, event, "last"), CLL_OK);
    for (size_t i = 0; i < LENGTH(references); i++) {
        CHECK(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT, sizeof *references, &references[i],
              NULL);
        cll_session_destroy(i == 0 ? session : NULL);
    }
    printf("released %d\n", references[1] < references[0]);
    return EXIT_SUCCESS;
}
