/* What the topics share. A figure that is not there, or has a caveat, is NaN and passes no
 * threshold. */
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

/* Whether it has figures and belongs to the series. */
bool is_in_series(const struct result *result, const char *series);

/* The one with the larger median. The first may be NULL, and wins a tie. */
const struct result *slower_of(const struct result *first, const struct result *second);

/* Whether a time is above the usual both by a ratio and by an amount. */
bool exceeds(double time_ns, double usual_ns, double ratio, double margin_ns);

/* The same for two results, either of which may be NULL. Half of it must show within four processes
 * in five, since where threads run can move a CPU device's figures as much. */
bool exceeds_steadily(const struct result *result, const struct result *usual, double ratio,
                      double margin_ns);

/* The first and last points of a curve. Both are NULL unless the last exceeds the first. */
struct rise {
    const struct result *first;
    const struct result *last;
};
struct rise rise_of(const struct inquiry *inquiry, const char *series, double ratio,
                    double margin_ns);

/* A remedy is recommended only if it saved a tenth. */
bool helped(double before_ns, double after_ns);

/* As in "10.5 µs → 5.00 µs". */
const char *change_text(const struct inquiry *inquiry, double before_ns, double after_ns);

/* `evidence` holds ids between commas; those that this device lacks are left out. */
void add_finding(const struct inquiry *inquiry, struct finding finding, const char *evidence);

/* Those that belong to no one experiment. */
void find_two_modes(const struct inquiry *inquiry, const struct result *result);
double stall_threshold_ns(double usual_ns);
void find_stalls(const struct inquiry *inquiry);
void find_bad_timestamps(const struct inquiry *inquiry);
void find_early_return(const struct inquiry *inquiry);
void find_noisy_host(const struct inquiry *inquiry);
