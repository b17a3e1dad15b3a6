/* Google Benchmark's JSON. A process is a repetition, so its tools test across processes. */
#include <math.h>

#include "base/string.h"
#include "render/export/export.h"
#include "reporter/json/write.h"

struct family {
    struct text *out;
    const char *name;
    const char *label;
    size_t index;
    size_t repetitions;
};

static void add_string(struct text *out, const char *key, const char *string)
{
    text_format(out, ", \"%s\": ", key);
    json_write_string(out, string);
}

/* Readers insist on cpu_time. There is only one time, so it is given twice. */
static void open_entry(const struct family *family, const char *name, size_t iterations,
                       double time_ns)
{
    struct text *out = family->out;
    const bool is_first = out->length > 0 && out->bytes[out->length - 1] == '[';

    text_add(out, is_first ? "\n  {\"name\": " : ",\n  {\"name\": ");
    json_write_string(out, name);
    add_string(out, "run_name", family->name);
    text_format(out,
                ", \"family_index\": %zu, \"per_family_instance_index\": 0, \"repetitions\": %zu, "
                "\"threads\": 1, \"iterations\": %zu, \"real_time\": %s, \"cpu_time\": %s, "
                "\"time_unit\": \"ns\"",
                family->index, family->repetitions, iterations, number_exact(time_ns).text,
                number_exact(time_ns).text);
    add_string(out, "label", family->label);
}

static void add_family(struct arena *arena, struct family family, const struct result *result)
{
    FOR_EACH (const double, median, &result->process_medians)
        if (!isnan(*median))
            family.repetitions++;

    /* A report without raw data knows only the count of all processes together. */
    const size_t mean_count = family.repetitions > 0 ? result->count / family.repetitions : 0;

    size_t repetition = 0;
    for (size_t process = 0; process < result->process_medians.count; process++) {
        const double median = result->process_medians.items[process];
        if (isnan(median))
            continue;

        size_t iterations = mean_count;
        if (process < result->samples.count)
            iterations = result->samples.items[process].count;

        open_entry(&family, family.name, iterations, median);
        text_format(family.out, ", \"run_type\": \"iteration\", \"repetition_index\": %zu}",
                    repetition);
        repetition++;
    }

    open_entry(&family, arena_format(arena, "%s_median", family.name), family.repetitions,
               result->median);
    text_add(family.out, ", \"run_type\": \"aggregate\", \"aggregate_name\": \"median\", "
                         "\"aggregate_unit\": \"time\"}");
}

/* Its readers would compare a figure with a caveat like any other, so such are only named. */
static const char *list_left_out(struct arena *arena, const struct report *report)
{
    struct strings names = {0};
    FOR_EACH (const struct device_report, device, &report->devices)
        FOR_EACH (const struct result, result, &device->results)
            if (result_caveat(result) != CAVEAT_NONE && result->unit == UNIT_NS)
                LIST_PUSH(arena, &names,
                          arena_format(arena, "%s/%s (%s)", device->identity.id, result->id,
                                       wording_status(result->status, result_caveat(result))));
    return strings_join(arena, &names, ", ");
}

static void open_document(struct arena *arena, struct text *out, const struct report *report)
{
    text_add(out, "{\n \"context\": {\"executable\": \"cllatency\"");
    add_string(out, "date", report->created);
    add_string(out, "host_name", string_or(report->host.name, ""));
    text_format(out, ", \"num_cpus\": %s", number_exact(fmax(report->host.cpu_count, 0)).text);
    add_string(out, "label", string_or(report->label, ""));

    const char *left_out = list_left_out(arena, report);
    if (*left_out)
        add_string(out, "left_out", left_out);
    text_add(out, ", \"caches\": [], \"library_build_type\": \"release\"},\n \"benchmarks\": [");
}

void export_gbench(const struct rendering *rendering, const struct collection *collection)
{
    struct arena *arena = rendering->arena;
    const struct report *report = collection->reports.items[0].report;

    open_document(arena, rendering->out, report);

    struct family family = {.out = rendering->out};
    FOR_EACH (const struct device_report, device, &report->devices) {
        FOR_EACH (const struct result, result, &device->results) {
            if (result->status != RESULT_OK || result->unit != UNIT_NS ||
                result_caveat(result) != CAVEAT_NONE)
                continue;

            family.name = arena_format(arena, "%s/%s", device->identity.id, result->id);
            family.label =
                arena_format(arena, "%s, %s clock", wording_device(arena, &device->identity),
                             result_clock_names[result->clock]);
            add_family(arena, family, result);
            family.index++;
        }
    }

    text_add(rendering->out, "\n ]\n}\n");
}
