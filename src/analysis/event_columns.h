#pragma once

#include "analysis/audit.h"
#include "model/report.h"

/* The rows by column, as offsets that any JSON reader holds exactly. Check the arena afterwards. */
struct event_table event_columns(struct arena *arena, const struct recording *recording,
                                 const struct audited_table *audited);
