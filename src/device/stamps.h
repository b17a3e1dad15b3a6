/* Reading one stamp, through the loader or from inside a layer. */
#pragma once

#include "device/opencl.h"
#include "model/recording.h"

typedef cl_int(CL_API_CALL *stamp_query)(cl_event, cl_profiling_info, size_t, void *, size_t *);

static inline void stamp_read(stamp_query query, cl_event event, unsigned stamp,
                              struct command_row *row)
{
    const cl_ulong unwritten = UINT64_C(0xFEEDFACECAFEF00D);
    cl_ulong value = unwritten;
    /* The four queries are numbered in the order of enum stamp. */
    if (query(event, CL_PROFILING_COMMAND_QUEUED + stamp, sizeof value, &value, NULL) != CL_SUCCESS)
        row->refused |= (uint8_t)STAMP_BIT(stamp);
    else if (value == unwritten)
        row->unwritten |= (uint8_t)STAMP_BIT(stamp);
    else
        row->stamps[stamp] = value;
}
