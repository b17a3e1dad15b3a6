#include "model/profile.h"

#include <math.h>

static const struct field delay_profile_fields[] = {
    {FIELD(delay_profile, clock, FIELD_NULLABLE_TEXT)},
    {FIELD(delay_profile, steady, FIELD_FLAG)},
    {FIELD(delay_profile, ticks_per_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, step_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, spin_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, longest_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, requested_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, actual_ns, FIELD_NUMBER)},
    {FIELD(delay_profile, rejected, FIELD_PROPERTIES)},
};
const struct shape delay_profile_shape = SHAPE(delay_profile, delay_profile_fields);

static const struct field speed_profile_fields[] = {
    {FIELD(speed_profile, launch_ns, FIELD_NUMBER)},
    {FIELD(speed_profile, profiled_launch_ns, FIELD_NUMBER)},
    {FIELD(speed_profile, copy_ns, FIELD_NUMBER)},
    {FIELD(speed_profile, group_ns, FIELD_NUMBER)},
    {FIELD(speed_profile, transfer_byte_ns, FIELD_NUMBER)},
    {FIELD(speed_profile, iteration_ns, FIELD_NUMBER), .omit_empty = true},
};
const struct shape speed_profile_shape = SHAPE(speed_profile, speed_profile_fields);

static const struct field host_memory_fields[] = {
    {FIELD(host_memory_profile, kind, FIELD_NULLABLE_TEXT)},
    {FIELD(host_memory_profile, rejected, FIELD_PROPERTIES)},
};
const struct shape host_memory_shape = SHAPE(host_memory_profile, host_memory_fields);

static const struct field wait_profile_fields[] = {
    {FIELD(wait_profile, early, FIELD_COUNT)},
    {FIELD(wait_profile, reason, FIELD_NULLABLE_TEXT)},
};
static const struct shape wait_profile_shape = SHAPE(wait_profile, wait_profile_fields);

static const struct field profile_fields[] = {
    {FIELD(profile, host_memory, FIELD_OBJECT), .shape = &host_memory_shape},
    {FIELD(profile, waits, FIELD_OBJECT), .shape = &wait_profile_shape},
    {FIELD(profile, delay, FIELD_OBJECT), .shape = &delay_profile_shape},
    {FIELD(profile, speed, FIELD_OBJECT), .shape = &speed_profile_shape},
    {FIELD(profile, exhausted, FIELD_PROPERTIES)},
    {FIELD(profile, empty_run_ns, FIELD_NUMBER)},
    {FIELD(profile, stamp_scale, FIELD_NUMBER)},
};
const struct shape profile_shape = SHAPE(profile, profile_fields);

bool stamp_scale_is_sound(double scale)
{
    return fabs(scale - 1) <= 0.05;
}
