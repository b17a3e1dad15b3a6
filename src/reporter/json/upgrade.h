#pragma once

#include "model/report.h"

/* Fills in the fields that a report of an earlier release lacks. */
void report_upgrade(struct arena *arena, struct report *report);
