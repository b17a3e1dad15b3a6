/* Devices, results and findings are handed out as pointers to the model's own structs. */
#include <math.h>

#include "api/handles.h"

static const void *item_at(const void *list, size_t item_size, size_t index)
{
    const struct any_list view = list_view(list);
    return index < view.count ? (const char *)view.items + index * item_size : NULL;
}

static const struct device_report *device_of(const cll_device *device)
{
    return (const void *)device;
}

const cll_device *cll_report_device(const cll_report *report, size_t index)
{
    return report ? item_at(&report->report.devices, sizeof(struct device_report), index) : NULL;
}

const cll_result *cll_device_result(const cll_device *device, size_t index)
{
    return device ? item_at(&device_of(device)->results, sizeof(struct result), index) : NULL;
}

const cll_finding *cll_device_finding(const cll_device *device, size_t index)
{
    return device ? item_at(&device_of(device)->findings, sizeof(struct finding), index) : NULL;
}

const cll_result *cll_device_find_result(const cll_device *device, const char *id)
{
    return device ? (const void *)results_find(&device_of(device)->results, id) : NULL;
}

static struct property lookup(const struct shape *shape, const void *object, const char *field)
{
    struct property value;
    if (!object || !field || !shape_lookup(shape, object, field, &value))
        return (struct property){.number = NAN};
    return value;
}

const char *cll_report_text(const cll_report *report, const char *field)
{
    return lookup(&report_shape, report ? &report->report : NULL, field).text;
}

double cll_report_number(const cll_report *report, const char *field)
{
    return lookup(&report_shape, report ? &report->report : NULL, field).number;
}

const char *cll_device_text(const cll_device *device, const char *field)
{
    return lookup(&device_report_shape, device, field).text;
}

double cll_device_number(const cll_device *device, const char *field)
{
    return lookup(&device_report_shape, device, field).number;
}

const char *cll_result_text(const cll_result *result, const char *field)
{
    return lookup(&result_shape, result, field).text;
}

double cll_result_number(const cll_result *result, const char *field)
{
    return lookup(&result_shape, result, field).number;
}

const char *cll_finding_text(const cll_finding *finding, const char *field)
{
    return lookup(&finding_shape, finding, field).text;
}

size_t cll_result_samples(const cll_result *result, size_t process, const double **samples)
{
    const struct result *model = (const void *)result;
    const struct numbers *numbers =
        model ? item_at(&model->samples, sizeof *numbers, process) : NULL;

    if (samples)
        *samples = numbers ? numbers->items : NULL;
    return numbers ? numbers->count : 0;
}
