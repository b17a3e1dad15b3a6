#include "cli/measuring.h"

#include "base/string.h"
#include "base/utf8.h"
#include "cli/output.h"

bool measuring_conclude(struct invocation *invocation, struct sweep *sweep)
{
    struct report *report = &sweep->report;
    TRY(sweep_conclude(sweep, invocation->error));
    report->label = utf8_clean(invocation->arena,
                               string_or(arguments_value(&invocation->arguments, "label"), ""));
    FOR_EACH (const struct platform, platform, &report->platforms)
        if (platform->status == PLATFORM_FAILED)
            output_tell("platform %s: %s", platform->name, platform->reason);
    FOR_EACH (const char *, failure, &sweep->failures)
        output_tell("%s", *failure);
    return true;
}
