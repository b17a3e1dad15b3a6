/* One device of one report, in about a screen: what it is, its first figures, and its findings. */
#include "render/views/views.h"

enum { FINDINGS_ON_A_SCREEN = 5 };

#define MOST_DELAY_ERROR 0.25

static const char *describe_stamps(struct arena *arena, const struct timestamps *stamps)
{
    const char *trust = stamp_trust_names[stamps->trust];

    if (stamps->trust == TRUST_UNUSABLE || isnan(stamps->step_ns))
        return arena_format(arena, "timestamps %s", trust);
    return arena_format(arena, "timestamps %s (in steps of %s)", trust,
                        number_duration(stamps->step_ns).text);
}

static bool delay_has_failed(const struct delay_profile *delay)
{
    return fabs(delay->actual_ns / delay->requested_ns - 1) > MOST_DELAY_ERROR;
}

/* What timed the delay kernel and how long it really ran, or NULL. */
static const char *describe_delay(struct arena *arena, const struct delay_profile *delay)
{
    if (!delay->clock)
        return NULL;

    const bool is_loop = string_equal(delay->clock, DELAY_LOOP_NAME);
    return arena_format(
        arena, "timed by %s%s; %sran %s when asked for %s", is_loop ? "a calibrated " : "",
        delay->clock, delay_has_failed(delay) ? "its calibration failed: it " : "",
        number_duration(delay->actual_ns).text, number_duration(delay->requested_ns).text);
}

static void add_byline(struct block *section, const struct device_report *device)
{
    struct arena *arena = section->arena;
    const struct identity *identity = &device->identity;
    const size_t count = device->processes.count;

    const struct strings items = strings_known(
        arena,
        STRINGS(identity->platform, arena_format(arena, "driver %s", identity->driver_version),
                identity->pci, describe_stamps(arena, &device->timestamps),
                arena_format(arena, "%zu process%s", count, count == 1 ? "" : "es")));
    doc_add(section, (struct block){BLOCK_BYLINE, .items = items});

    if (identity->simulated)
        doc_say(section, BLOCK_WARNING, TONE_WARNING, SIMULATED_WARNING);
    if (device->status != DEVICE_OK)
        doc_say(section, BLOCK_WARNING, TONE_BAD, "%s", wording_device_status(arena, device));
}

static void add_finding(struct block *parent, const struct finding *finding,
                        const struct subject *subject)
{
    const char *summary = finding->summary;
    if (finding->fault)
        summary =
            arena_format(parent->arena, "A fault%s: %s",
                         finding->usual > 0 ? ", which the references have too" : "", summary);

    struct block *advice =
        doc_add(parent, (struct block){BLOCK_ADVICE, summary, .aside = finding->advice,
                                       .name = finding->id});

    FOR_EACH (const char *, id, &finding->evidence) {
        const struct result *result = subject ? results_find(&subject->device->results, *id) : NULL;
        doc_cell(advice,
                 (struct cell){*id, .link = result ? result_anchor(parent->arena, subject, result)
                                                   : NULL});
    }
}

/* The fold names them, so that nothing is hidden altogether. */
static void fold_findings(struct block *section, const struct findings *findings,
                          const struct subject *subject)
{
    struct arena *arena = section->arena;
    struct strings names = {0};
    FOR_EACH (const struct finding, finding, findings)
        if (!finding->minor)
            LIST_PUSH(arena, &names, finding->id);

    const size_t minor = findings->count - names.count;
    if (minor > 0)
        LIST_PUSH(arena, &names,
                  arena_format(arena, "%zu minor finding%s", minor, wording_plural(minor)));

    const char *list = strings_join(arena, &names, ", ");
    struct block *group = doc_add(section, (struct block){BLOCK_GROUP});
    struct block *fold = doc_say(group, BLOCK_FOLD, TONE_DIM, "Also: %s", list);
    fold->aside = arena_format(arena, "With --verbose also: %s.", list);

    FOR_EACH (const struct finding, finding, findings)
        add_finding(fold, finding, subject);
}

/* What limits the worth of the figures is no tip, and nor is a fault. */
static bool is_tip(const struct finding *finding)
{
    return finding->usual > 0 && !finding->fault && !isnan(finding->time_lost_ns);
}

static void add_tips(struct block *section, const struct findings *tips,
                     const struct subject *subject)
{
    const struct medium *medium = doc_medium(section);
    const bool has_room = medium->is_verbose || medium->has_folds;
    doc_say(section, BLOCK_SENTENCE, TONE_PLAIN, "Tips. These costs are usual for this driver%s:",
            has_room ? "" : " (--verbose adds the remedies)");

    FOR_EACH (const struct finding, tip, tips) {
        if (has_room)
            add_finding(section, tip, subject);
        else
            doc_say(section, BLOCK_NOTE, TONE_DIM, "%s [%s]", tip->summary, tip->id);
    }
}

static void add_findings(struct block *section, const struct device_report *device,
                         const struct subject *subject)
{
    const struct medium *medium = doc_medium(section);
    struct findings folded = {0};
    struct findings tips = {0};

    if (device->findings.count + device->notes.count > 0)
        doc_break(section);

    for (size_t i = 0; i < device->findings.count; i++) {
        const struct finding *finding = &device->findings.items[i];
        const bool limits_the_figures = isnan(finding->time_lost_ns);
        const bool has_room = i - tips.count < FINDINGS_ON_A_SCREEN || medium->has_folds;

        if (is_tip(finding))
            LIST_PUSH(section->arena, &tips, *finding);
        else if (medium->is_verbose || (!finding->minor && (has_room || limits_the_figures)))
            add_finding(section, finding, subject);
        else
            LIST_PUSH(section->arena, &folded, *finding);
    }

    if (medium->has_folds && folded.count == device->findings.count && device->status == DEVICE_OK)
        doc_say(section, BLOCK_SENTENCE, TONE_DIM, "Nothing stands out.");
    if (folded.count > 0)
        fold_findings(section, &folded, subject);
    doc_add_each(section, (struct block){BLOCK_NOTE, .tone = TONE_DIM}, device->notes);
    if (tips.count > 0)
        add_tips(section, &tips, subject);
}

static const char *number_if_known(struct arena *arena, double number, int decimals)
{
    return isnan(number) ? NULL : arena_copy(arena, number_fixed(number, decimals).text);
}

static void add_setup(struct block *section, const struct report *report,
                      const struct device_report *device)
{
    struct arena *arena = section->arena;
    const struct identity *identity = &device->identity;
    const struct machine *host = &report->host;
    const char *const facts[][2] = {
        {"Platform", identity->platform},
        {"Device", JOIN_KNOWN(arena, ", ", identity->vendor, identity->type, identity->chip)},
        {"Driver", identity->driver_version},
        {"OpenCL", identity->opencl_version},
        {"Library", identity->driver_library},
        {"PCI address", identity->pci},
        {"UUID", identity->uuid},
        {"Event clock", JOIN_KNOWN(arena, ", ", describe_stamps(arena, &device->timestamps),
                                   device->timestamps.reason)},
        {"Delay kernel", describe_delay(arena, &device->delay)},
        {"Processes", arena_format(arena, "%zu", device->processes.count)},
        {"Settings", wording_properties(arena, &device->settings)},
        {"Label", report->label},
        {"Measured", report->created},
        {"Host", host->name},
        {"System", JOIN_KNOWN(arena, ", ", host->system, host->kernel, host->architecture)},
        {"CPU", host->cpu},
        {"Logical CPUs", number_if_known(arena, host->cpu_count, 0)},
        {"Governor", host->governor},
        {"Power", JOIN_KNOWN(arena, ", QoS ", host->power_source, host->qos)},
        {"Load", number_if_known(arena, host->load, 2)},
        {"cllatency", properties_text(&report->tool, "version")},
    };

    struct block *fold = doc_add(section, (struct block){BLOCK_FOLD, "Set-up"});
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (facts[i][1] && *facts[i][1])
            doc_add(fold, (struct block){BLOCK_FACT, facts[i][1], .name = facts[i][0]});
}

static void add_figures(struct block *section, const struct device_summary *summary,
                        const struct subject *subject)
{
    struct arena *arena = section->arena;
    const struct device_report *device = summary->device;

    if (summary->lead && subject)
        doc_add(section,
                (struct block){BLOCK_FIGURE,
                               "from the enqueue call to a running kernel, without profiling",
                               .name = arena_copy(arena, wording_median(summary->lead).text),
                               .anchor = result_anchor(arena, subject, summary->lead)});
    if (device_is_trace(device))
        view_trace(section, &summary->trace);
    else
        view_loop(section, device);

    /* A page has the results with the charts of their experiments. */
    struct block *tables = doc_add(section, (struct block){BLOCK_STAND_IN});
    if (!device_is_trace(device))
        view_first_results(tables, summary);

    struct result_group all = {0};
    FOR_EACH (const struct result, result, &device->results)
        result_group_add(arena, &all, result);
    view_all_results(tables, &all, NULL);

    const char *delay = describe_delay(arena, &device->delay);
    if (delay && (doc_medium(section)->is_verbose || delay_has_failed(&device->delay)))
        doc_add(section, (struct block){BLOCK_FACT, delay, .name = "delay"});
}

struct block *view_device(struct block *parent, const struct report *report,
                          const struct device_summary *summary, const struct subject *subject)
{
    const struct medium *medium = doc_medium(parent);
    const struct device_report *device = summary->device;
    struct block *section = doc_section(parent, device->identity.name);

    add_byline(section, device);
    if (device->status == DEVICE_FAILED && !medium->is_verbose && !medium->has_folds)
        return section;

    /* People come to a trace for its findings, and to a sweep for its figures. */
    if (device_is_trace(device)) {
        view_trace_answer(section, &summary->trace);
        add_findings(section, device, subject);
        add_figures(section, summary, subject);
    } else {
        add_figures(section, summary, subject);
        view_peer_ratios(section, summary);
        add_findings(section, device, subject);
    }
    view_probes(section, device);
    if (medium->has_folds && device->workload.format) {
        doc_say(section, BLOCK_SENTENCE, TONE_DIM,
                "This writes the loop as one C file, with none of the program's source or data:");
        doc_add(section, (struct block){BLOCK_COMMAND, "cllatency report REPORT --format c"});
    }
    if (medium->has_folds)
        add_setup(section, report, device);
    return section;
}
