#include "model/plan.h"

#include "base/string.h"

static const struct field device_plan_fields[] = {
    {FIELD(device_plan, id, FIELD_TEXT), .required = true},
    {FIELD(device_plan, processes, FIELD_COUNT)},
    {FIELD(device_plan, skipped, FIELD_STRINGS)},
    {FIELD(device_plan, counts, FIELD_PROPERTIES)},
    {FIELD(device_plan, shrunk, FIELD_FLAG)},
    {FIELD(device_plan, speed, FIELD_OBJECT), .shape = &speed_profile_shape},
};
const struct shape device_plan_shape = SHAPE(device_plan, device_plan_fields);

static const struct field plan_fields[] = {
    {FIELD(plan, experiments, FIELD_STRINGS)},
    {FIELD(plan, selectors, FIELD_STRINGS)},
    {FIELD(plan, processes, FIELD_COUNT)},
    {FIELD(plan, samples, FIELD_COUNT)},
    {FIELD(plan, timeout_ns, FIELD_NUMBER)},
    {FIELD(plan, budget_ns, FIELD_NUMBER)},
    {FIELD(plan, pin, FIELD_NULLABLE_TEXT)},
    {FIELD(plan, raw, FIELD_FLAG)},
    {FIELD(plan, parameters, FIELD_PROPERTIES)},
    {FIELD(plan, fixed, FIELD_STRINGS)},
    {FIELD(plan, devices, FIELD_LIST), .shape = &device_plan_shape},
    {FIELD(plan, workload, FIELD_OBJECT), .shape = &workload_shape, .omit_empty = true},
};
const struct shape plan_shape = SHAPE(plan, plan_fields);

struct properties plan_values(struct arena *arena, const struct plan *plan,
                              const struct device_plan *device)
{
    struct properties values = {0};
    properties_set_all(arena, &values, &plan->parameters);
    properties_set_all(arena, &values, &device->counts);
    return values;
}

const struct device_plan *plan_find_device(const struct plan *plan, const char *id)
{
    FOR_EACH (const struct device_plan, device, &plan->devices)
        if (string_equal(device->id, id))
            return device;
    return NULL;
}
