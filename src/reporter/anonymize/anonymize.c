/* The rule for each field, and the walk that applies them. */
#include "reporter/anonymize/anonymize.h"

#include "base/string.h"
#include "model/settings.h"
#include "model/trace.h"
#include "reporter/anonymize/pseudonym.h"

#define DEVICE_FACTS "name,vendor,platform,type,pci,chip,key,opencl_version,driver_version"
#define HOST_FACTS "system,kernel,architecture,cpu,governor,power_source,qos"
#define RESULT_WORDS \
    "experiment,label,description,series,x_unit,idle_after,fault,parameters,observed,excluded_by"

static const char *keep(struct anonymizer *anonymizer, const char *text)
{
    (void)anonymizer;
    return text;
}

/* An owner is the key under which the fields' object stands: "" for the top, and NULL for any. */
static const struct rule {
    const char *owner;
    const char *fields;
    text_rule *apply;
    bool is_for_sentences;
} rules[] = {
    {"", "format,created,pairing,tool", keep},
    {"host", HOST_FACTS, keep},
    {"host", "name", pseudonym_host},
    {"plan", "experiments,selectors,pin,parameters,fixed", keep},
    {"platforms", "name,vendor,version", keep},
    {"platforms", "library", pseudonym_library},
    {"devices", DEVICE_FACTS ",skipped,counts,settings,host_controls", keep},
    {"devices", "id", pseudonym_device_id},
    {"devices", "uuid", pseudonym_uuid},
    {"devices", "driver_library", pseudonym_library},
    {"timestamps", "faults,not_run,checked", keep},
    {"delay", "clock", keep},
    {"host_memory", "kind", keep},
    {"processes", "started,controls", keep},
    {"results", RESULT_WORDS, keep},
    {"results", "id,part_of", pseudonym_result_id},
    {"events", "experiment,variant,origin,host_origin,names,fault", keep},
    {"calls", "variant,names", keep},
    {"workload", "format", keep},
    {"buffers", "name", pseudonym_name},
    {"kernels", "name", pseudonym_name},
    {"steps", "launch,write,read,copy,fill,map,unmap,wait,new,uses,to,after,event", pseudonym_name},
    {"findings", "id", keep},
    {"findings", "evidence", pseudonym_result_id},
    {"findings", "summary,advice", sentence_of_finding, true},
    {"sites", "offset", keep},
    {"sites", "function", pseudonym_function},
    {"sites", "file,library", pseudonym_source},
    {NULL, "reason,rejected,notes,problems,warnings", sentence_of_message, true},

    /* These are of comparisons. */
    {"devices", "findings_gone,findings_added", keep},
    {"devices", "host", pseudonym_host},
    {"devices", "base_files,new_files", pseudonym_file},
    {"devices", "moved_most", pseudonym_result_id},
    {"devices", "kernels_gone,kernels_added", pseudonym_command},
    {"changed", "key,base,new", keep},
    {"counts", "key", keep},
    {"models", "name", keep},
};

/* NULL for a field that is replaced whole. */
static const struct rule *find_rule(const char *owner, const char *name)
{
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
        if ((!rule->owner || string_equal(rule->owner, owner)) &&
            string_list_has(rule->fields, ',', name))
            return rule;
    return NULL;
}

static void apply_rule(struct anonymizer *anonymizer, const struct rule *rule, const char *name,
                       const char **text)
{
    const bool is_for_sentences = rule && rule->is_for_sentences;
    if (!*text || !**text || is_for_sentences != anonymizer->is_at_sentences)
        return;
    *text = rule ? rule->apply(anonymizer, *text) : pseudonym(anonymizer, name, *text);
}

static void walk(struct anonymizer *anonymizer, const char *owner, const struct shape *shape,
                 void *object);

static void walk_field(struct anonymizer *anonymizer, const char *owner, const struct field *field,
                       void *place)
{
    if (field->type == FIELD_TEXT || field->type == FIELD_NULLABLE_TEXT) {
        apply_rule(anonymizer, find_rule(owner, field->name), field->name, place);
    } else if (field->type == FIELD_STRINGS) {
        const struct rule *rule = find_rule(owner, field->name);
        FOR_EACH (const char *, text, (struct strings *)place)
            apply_rule(anonymizer, rule, field->name, text);
    } else if (field->type == FIELD_PROPERTIES) {
        const struct rule *rule = find_rule(owner, field->name);
        FOR_EACH (struct property, property, (struct properties *)place)
            apply_rule(anonymizer, rule, field->name, &property->text);
    } else if (field->type == FIELD_OBJECT || field->type == FIELD_INLINE) {
        walk(anonymizer, field->type == FIELD_INLINE ? owner : field->name, field->shape, place);
    } else if (field->type == FIELD_LIST) {
        const struct any_list list = list_view(place);
        for (size_t i = 0; i < list.count; i++)
            walk(anonymizer, field->name, field->shape,
                 (char *)list.items + i * field->shape->size);
    }
}

static void walk(struct anonymizer *anonymizer, const char *owner, const struct shape *shape,
                 void *object)
{
    FOR_EACH_FIELD (field, shape)
        walk_field(anonymizer, owner, field, field_place(field, object));
}

/* The functions from here on see to the fields whose rule depends on another field. The table
 * keeps those. */

static void rename_label(struct anonymizer *anonymizer, const char *id, const char **label)
{
    if (!string_equal(pseudonym_result_id(anonymizer, id), id))
        *label = pseudonym_command(anonymizer, *label);
}

static void rename_commands(struct anonymizer *anonymizer, const struct device_report *device)
{
    FOR_EACH (struct result, result, &device->results) {
        rename_label(anonymizer, result->id, &result->label);
        struct property *command = properties_find(&result->parameters, TRACE_COMMAND_KEY);
        if (command && command->text)
            command->text = pseudonym_command(anonymizer, command->text);
    }

    FOR_EACH (const struct event_table, table, &device->events)
        if (string_list_has(TRACE_EXPERIMENT "," WORKLOAD_EXPERIMENT, ',', table->experiment))
            FOR_EACH (const char *, name, &table->names)
                *name = pseudonym_command(anonymizer, *name);
}

static void add_known_texts(struct arena *arena, const struct identity *device,
                            struct strings *known)
{
    const char *const texts[] = {device->name, device->vendor, device->platform,
                                 device->type, device->chip,   device->pci};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && !strings_has(known, texts[i]))
            LIST_PUSH(arena, known, texts[i]);
}

/* One that named a device by its id or its UUID goes on naming it. */
static const char *rename_selector(struct anonymizer *anonymizer, const struct report *report,
                                   const char *selector)
{
    struct strings known = {0};
    FOR_EACH (const struct device_report, device, &report->devices) {
        const struct identity unique = {.id = device->identity.id, .uuid = device->identity.uuid};
        if (identity_matches_selector(&unique, SIZE_MAX, selector))
            return pseudonym_device_id(anonymizer, unique.id);
        add_known_texts(anonymizer->arena, &device->identity, &known);
    }
    return pseudonym_pattern(anonymizer, selector, &known);
}

bool report_anonymize(struct arena *arena, const struct secret *secret, struct report *report,
                      struct error *error)
{
    struct anonymizer anonymizer = {arena, secret};
    FOR_EACH (struct property, fact, &report->tool)
        if (fact->text && !string_list_has("name,version", ',', fact->key))
            fact->text = pseudonym(&anonymizer, "tool", fact->text);
    FOR_EACH (const char *, selector, &report->plan.selectors)
        *selector = rename_selector(&anonymizer, report, *selector);

    struct property *only = properties_find(&report->plan.parameters, WORKLOAD_ONLY_KEY);
    if (only && only->text)
        only->text = pseudonym_only(&anonymizer, only->text);

    /* A driver that could not say its name is known by its file. */
    FOR_EACH (struct platform, platform, &report->platforms)
        if (string_equal(platform->name, platform->library))
            platform->name = pseudonym_library(&anonymizer, platform->name);

    FOR_EACH (struct device_report, device, &report->devices) {
        rename_commands(&anonymizer, device);
        FOR_EACH (struct property, setting, &device->settings)
            pseudonym_setting(&anonymizer, &setting->key, &setting->text);
    }

    walk(&anonymizer, "", &report_shape, report);
    sentences_begin(&anonymizer);
    walk(&anonymizer, "", &report_shape, report);
    return arena_check(arena, error);
}

static void rename_fact(struct anonymizer *anonymizer, const char **key, const char **value)
{
    if (string_equal(*key, "host"))
        *value = *value ? pseudonym_host(anonymizer, *value) : NULL;
    else if (string_equal(*key, "driver_library"))
        *value = *value ? pseudonym_library(anonymizer, *value) : NULL;
    else if (!string_list_has(DEVICE_FACTS "," HOST_FACTS ",timestamps,cllatency", ',', *key))
        pseudonym_setting(anonymizer, key, value);
}

static void rename_in_device(struct anonymizer *anonymizer, const struct compared_device *device)
{
    FOR_EACH (struct change, change, &device->changed) {
        rename_fact(anonymizer, &(const char *){change->key}, &change->base);
        rename_fact(anonymizer, &change->key, &change->new);
    }
    FOR_EACH (struct compared_result, result, &device->results)
        rename_label(anonymizer, result->id, &result->label);
}

static void add_names(struct anonymizer *anonymizer, struct result result)
{
    rename_label(anonymizer, result.id, &result.label);
    FOR_EACH (const struct site, original, &result.sites) {
        struct site site = *original;
        walk(anonymizer, "sites", &site_shape, &site);
    }
}

/* Sentences also mention hosts, files and devices that were not compared. */
static void add_origin(struct anonymizer *anonymizer, const struct report *report)
{
    pseudonym_host(anonymizer, string_or(report->host.name, ""));
    pseudonym_file(anonymizer, report->file);
    pseudonym_only(anonymizer,
                   string_or(properties_text(&report->plan.parameters, WORKLOAD_ONLY_KEY), ""));
    FOR_EACH (const struct device_report, device, &report->devices) {
        pseudonym_device_id(anonymizer, device->identity.id);
        FOR_EACH (const struct result, result, &device->results)
            add_names(anonymizer, *result);

        const struct strings variables =
            settings_as_variables(anonymizer->arena, &device->settings);
        FOR_EACH (const char *, variable, &variables)
            pseudonym_variable(anonymizer, *variable);
    }
}

static void add_given(struct anonymizer *anonymizer, const struct comparison *comparison,
                      const struct given_words *given)
{
    FOR_EACH (const char *, file, &given->files)
        pseudonym_file(anonymizer, *file);
    FOR_EACH (const char *, variable, &given->variables)
        pseudonym_variable(anonymizer, *variable);
    if (given->patterns.count == 0)
        return;

    struct strings known = {0};
    FOR_EACH (const struct report, origin, &comparison->origins)
        FOR_EACH (const struct device_report, device, &origin->devices)
            add_known_texts(anonymizer->arena, &device->identity, &known);
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        FOR_EACH (const struct compared_result, result, &device->results)
            LIST_PUSH(anonymizer->arena, &known, result->id);

    FOR_EACH (const char *, pattern, &given->patterns)
        pseudonym_pattern(anonymizer, *pattern, &known);
}

bool comparison_anonymize(struct arena *arena, const struct secret *secret,
                          struct comparison *comparison, const struct given_words *given,
                          struct error *error)
{
    struct anonymizer anonymizer = {arena, secret};
    FOR_EACH (const struct report, origin, &comparison->origins)
        add_origin(&anonymizer, origin);
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        rename_in_device(&anonymizer, device);
    FOR_EACH (const struct compared_model, model, &comparison->models)
        FOR_EACH (struct compared_result, result, &model->results)
            rename_label(&anonymizer, result->id, &result->label);

    walk(&anonymizer, "", &comparison_shape, comparison);
    add_given(&anonymizer, comparison, given);

    sentences_begin(&anonymizer);
    walk(&anonymizer, "", &comparison_shape, comparison);
    FOR_EACH (struct step, step, &comparison->reproduction)
        FOR_EACH (const char *, word, &step->words)
            *word = sentence_of_command(&anonymizer, *word);
    return arena_check(arena, error);
}
