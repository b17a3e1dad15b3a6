#include "analysis/caveats.h"

#include <string.h>

#include "base/number.h"
#include "base/string.h"

/* The first release of Intel's compute runtime whose stamps are all on the device's clock. */
#define INTEL_WITH_ONE_CALIBRATION 22.49

struct stamp_caveat stamp_caveat_of(const struct identity *identity,
                                    const struct capabilities *capabilities)
{
    const bool is_gpu = string_equal(identity->type, "gpu");
    const char *version = string_or(identity->driver_version, "");

    if (string_equal(identity->platform, "rusticl"))
        return (struct stamp_caveat){
            "With profiling on, rusticl waits after every command. So gaps by the event clock are "
            "those of a serial queue, which a program without profiling does not have.",
            .bends_gaps = true};

    /* As in "3617.0 (PAL,LC)". PAL is AMD's back end on Windows. */
    if (is_gpu && capabilities->vendor_id == VENDOR_AMD && strstr(version, "(PAL"))
        return (struct stamp_caveat){
            "AMD's driver for Windows sets END to when its own thread noticed, and moves START "
            "with it. So QUEUED to START includes the host's waking, and gaps by the event clock "
            "are not the device's.",
            .bends_dispatch = true, .bends_gaps = true};

    double release = 0;
    if (is_gpu && capabilities->vendor_id == VENDOR_INTEL && number_scan(&version, &release) &&
        release < INTEL_WITH_ONE_CALIBRATION)
        return (struct stamp_caveat){
            "Intel's driver before 22.49 fits each event to the host's clock on its own. So gaps "
            "by the event clock include the errors of those fits.",
            .bends_gaps = true};

    return (struct stamp_caveat){0};
}
