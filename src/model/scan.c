#include "model/scan.h"

static const struct field variant_fields[] = {
    {FIELD(ranked_variant, name, FIELD_TEXT)},
    {FIELD(ranked_variant, values, FIELD_PROPERTIES)},
    {FIELD(ranked_variant, rank, FIELD_COUNT)},
    {FIELD(ranked_variant, is_reference, FIELD_FLAG)},
    {FIELD(ranked_variant, change, FIELD_OBJECT), .shape = &compared_result_shape},
};
static const struct shape variant_shape = SHAPE(ranked_variant, variant_fields);

static const struct field ranking_fields[] = {
    {FIELD(ranking, id, FIELD_TEXT)},
    {FIELD(ranking, label, FIELD_TEXT)},
    {FIELD(ranking, rounds, FIELD_COUNT)},
    {FIELD(ranking, settled, FIELD_FLAG)},
    {FIELD(ranking, variants, FIELD_LIST), .shape = &variant_shape},
};
static const struct shape ranking_shape = SHAPE(ranking, ranking_fields);

static const struct field device_fields[] = {
    {FIELD(scanned_device, id, FIELD_TEXT)},
    {FIELD(scanned_device, name, FIELD_TEXT)},
    {FIELD(scanned_device, simulated, FIELD_FLAG)},
    {FIELD(scanned_device, notes, FIELD_STRINGS)},
    {FIELD(scanned_device, rankings, FIELD_LIST), .shape = &ranking_shape},
    {FIELD(scanned_device, unsafe, FIELD_STRINGS), .omit_empty = true},
    {FIELD(scanned_device, confirmation, FIELD_LIST), .shape = &ranking_shape},
    {FIELD(scanned_device, recommended, FIELD_STRINGS)},
    {FIELD(scanned_device, caveat, FIELD_NULLABLE_TEXT)},
};
static const struct shape device_shape = SHAPE(scanned_device, device_fields);

static const struct field scan_fields[] = {
    {FIELD(scan, format, FIELD_TEXT)},
    {FIELD(scan, format_version, FIELD_COUNT)},
    {FIELD(scan, threshold, FIELD_NUMBER)},
    {FIELD(scan, tries_settings, FIELD_FLAG)},
    {FIELD(scan, complete, FIELD_FLAG)},
    {FIELD(scan, problems, FIELD_STRINGS)},
    {FIELD(scan, notes, FIELD_STRINGS)},
    {FIELD(scan, devices, FIELD_LIST), .shape = &device_shape},
};
const struct shape scan_shape = SHAPE(scan, scan_fields);
