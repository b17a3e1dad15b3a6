/* What the topics share. A figure that is not there is NaN, which passes no threshold. */
#pragma once

#include "base/number.h"
#include "base/string.h"
#include "model/report.h"

struct inquiry {
    struct arena *arena;
    const struct machine *host;
    struct device_report *device;
};

/* Findings are ranked by what they would cost a program of this many launches. */
#define RANKING_LAUNCHES 1000.0

#define DURATION(nanoseconds) number_duration(nanoseconds).text

const char *say(const struct inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2, 3);
const struct result *result_of(const struct inquiry *inquiry, const char *id);
double median_of(const struct inquiry *inquiry, const char *id);

/* A remedy is recommended only if it saved a tenth. */
bool helped(double before_ns, double after_ns);

/* As in "10.5 µs → 5.00 µs". */
const char *change_text(const struct inquiry *inquiry, double before_ns, double after_ns);

/* `evidence` holds ids between commas; those that this device lacks are left out. */
void add_finding(const struct inquiry *inquiry, struct finding finding, const char *evidence);

void find_slow_dispatch(const struct inquiry *inquiry);
void find_warm_up(const struct inquiry *inquiry);
void find_sync_dominates(const struct inquiry *inquiry);
void find_observer_effect(const struct inquiry *inquiry);
void find_grid_cost(const struct inquiry *inquiry);
void find_cross_queue_gap(const struct inquiry *inquiry);
void note_late_host(const struct inquiry *inquiry);
void find_idle_after_kernels(const struct inquiry *inquiry);
void find_needs_flush(const struct inquiry *inquiry);
void find_idle_penalty(const struct inquiry *inquiry);
void find_two_modes(const struct inquiry *inquiry);
void find_stalls(const struct inquiry *inquiry);
void find_bad_timestamps(const struct inquiry *inquiry);
void find_noisy_host(const struct inquiry *inquiry);
