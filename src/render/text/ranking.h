/* A scan's variants by one result. */
#pragma once

#include "model/scan.h"
#include "render/formats.h"

/* As in "5%". */
const char *ranking_threshold(struct arena *arena, const struct ranking *ranking);

/* "faster", "within 5%" and so on, against the reference. */
const char *ranking_verdict(struct arena *arena, const struct ranking *ranking,
                            const struct ranked_variant *row);

void ranking_add_table(const struct rendering *rendering, const struct ranking *ranking);

/* The result against the numeric key, if there is one: a curve for each value of the others. */
void ranking_add_curves(const struct rendering *rendering, const struct ranking *ranking);
