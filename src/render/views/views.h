/* The views. Each turns data from model/ into blocks of a document (render/document.h), once for
 * all formats. A view decides what is said and in which order. It computes no statistic, and goes
 * by what results say of themselves, never by their ids. */
#pragma once

#include "base/string.h"
#include "model/collection.h"
#include "model/scan.h"
#include "render/document.h"
#include "render/wording/wording.h"

/* Whole documents. */

void view_reports(struct document *document, const struct collection *collection);
void view_comparison(struct document *document, const struct comparison *comparison);
void view_scan(struct document *document, const struct scan *scan);

/* The parts of view_reports. A subject, where one may be NULL, lets a page link to its results. */

/* report.c: one of the collection's reports. */
void view_report(struct block *parent, const struct collection *collection,
                 const struct report_summary *whole);

/* device.c: a section with the first figures and the findings. */
struct block *view_device(struct block *parent, const struct report *report,
                          const struct device_summary *summary, const struct subject *subject);

/* probes.c: a fold with the kernel clock and the host memory that were chosen, and why. */
void view_probes(struct block *parent, const struct device_report *device);

/* trace.c: the answer and the totals of a traced program. */
void view_trace_answer(struct block *parent, const struct trace_summary *trace);
void view_trace(struct block *parent, const struct trace_summary *trace);

/* results.c: the few results that fit a screen; and a fold with a row for each result. */
/* Nothing, and NULL, unless the device measured a workload. */
void view_loop(struct block *parent, const struct device_report *device);
const struct result *loop_iteration(const struct device_report *device);

void view_first_results(struct block *parent, const struct device_summary *summary);
struct block *view_all_results(struct block *parent, const struct result_group *results,
                               const struct subject *subject);
const char *result_anchor(struct arena *arena, const struct subject *subject,
                          const struct result *result);

/* experiments.c: a section of charts for each experiment. */
void view_experiments(struct block *parent, const struct subject *subject);

/* side_by_side.c, variants.c and history.c: a section for what several runs show together. */
void view_side_by_side(struct block *parent, const struct collection *collection);
void view_variants(struct block *parent, const struct subject *subject);
void view_history(struct block *parent, const struct subject *subject,
                  const struct variant *variant);

/* standing.c: a sentence on whether the device is usual; and a table of what that rests on. */
void view_standing(struct block *parent, const char *name, const struct device_summary *summary);
void view_peer_ratios(struct block *parent, const struct device_summary *summary);

/* As in "sync.once is 8.30 µs against 4.27 µs (×1.94), and 3 more results are odd". */
const char *describe_oddness(struct arena *arena, const struct standing *standing);

/* fleet.c: the odd hosts; and then the lasting steps and each model's spread. */
void view_odd_hosts(struct block *parent, const struct collection *collection);
void view_fleet(struct block *parent, const struct collection *collection);

/* history.c: as in "sync.once: 3.30 µs → 4.10 µs, ×1.24". */
const char *describe_step(struct arena *arena, const struct result *result,
                          const struct lasting_step *step);

/* At most `most` of them, and how many more there are: "A, B and 7 more". */
const char *list_first_few(struct arena *arena, struct strings names, size_t most);

/* As in "A, B and C". */
const char *list_in_words(struct arena *arena, const struct strings *keys);

/* The name of the variant that ran last, or NULL where there is only one. */
const char *latest_variant_name(const struct subject *subject);

/* The day, as in "2026-01-31". */
const char *date_of(struct arena *arena, const struct report *report);

/* ratios.c: a table of ratios, with a name for each of its runs. */

/* How each run stands to the first, as in "B against A, of 5 primary results: 3 slower." */
void view_standings(struct block *parent, const struct ratio_table *ratios,
                    const struct cells *names);

/* Its footnotes are left to the caller, who may have more to say first. */
void view_ratios(struct block *parent, const struct ratio_table *ratios, const struct cells *names,
                 enum overflow long_names);
void view_ratio_notes(struct block *parent, const struct ratio_table *ratios);

/* As in "×1.52", and "×1.52 (1.40–1.66)". Both are empty where there is no ratio. */
const char *ratio_in_words(struct arena *arena, double ratio);
const char *ratio_with_interval(struct arena *arena, struct ratio ratio);
enum tone ratio_tone(struct ratio ratio);

/* The parts of view_comparison and view_scan. */

/* changes.c: the tables and charts of one device's or one model's results. */
void view_changes(struct block *parent, const struct compared_results *results, double threshold);
enum tone verdict_tone(enum verdict verdict);

/* ranking.c: the variants by one result; and that result against a numeric key, if there is one. */
void view_ranking(struct block *parent, const struct ranking *ranking);
void view_ranking_curves(struct block *parent, const struct ranking *ranking);

/* "faster", "within 5%" and so on, against the reference. */
const char *ranking_verdict(struct arena *arena, const struct ranking *ranking,
                            const struct ranked_variant *row);
