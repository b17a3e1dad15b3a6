/* What a person would write to time the same things by hand. It shares no code with src/. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define CHECK(function, ...) check(function(__VA_ARGS__), #function)

enum { EVENT_BATCH = 250, MOST_EVENTS = 1000, MOST_ITEMS = 64, UNTIMED = 3 };

/* support.c. Every failure ends the program. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
void *allocate(size_t count, size_t size);
double *new_samples(size_t count);
/* Prints the id and the median, and frees the samples. */
void print_median(double *samples, size_t count, const char *id_format, ...) PRINTF_LIKE(3, 4);
void sleep_ns(int64_t duration_ns);

void options_keep(char **arguments);
const char *option_text(const char *key, const char *usual);
size_t option(const char *key, size_t usual);
size_t option_list(const char *key, const char *usual, size_t items[MOST_ITEMS]);
/* The variant whose turn it is in this process. */
size_t in_turn(size_t turn, size_t variants);

static inline void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        die("%s failed with %d", call, status);
}

static inline size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

/* Where a loop's sample goes. Those of the warm-up are written over. */
static inline size_t past_untimed(size_t round)
{
    return round < UNTIMED ? 0 : round - UNTIMED;
}

static inline int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* device.c */
struct launch {
    cl_kernel kernel;
    size_t items;
    size_t group_size;
};

struct stamps {
    int64_t queued, submit, start, end;
};

void find_device(void);
/* Where the loader lists the device, for programs that select by number. */
void print_position(void);
cl_device_id the_device(void);
cl_context the_context(void);
cl_command_queue new_queue(cl_command_queue_properties properties);
cl_mem new_buffer(size_t bytes, void *content);
cl_program build(const char *source, const char *options);
struct launch new_launch(cl_program program, const char *name, size_t groups, size_t group_size);
struct launch new_empty_launch(size_t groups, size_t group_size);
struct stamps stamps_of(cl_event event);
void release_events(cl_event *events, size_t count);
void warm_up(cl_command_queue queue, const struct launch *launch, bool with_events);

static inline void enqueue(cl_command_queue queue, const struct launch *launch, cl_event *event)
{
    CHECK(clEnqueueNDRangeKernel, queue, launch->kernel, 1, NULL, &launch->items,
          &launch->group_size, 0, NULL, event);
}

static inline double round_trip(cl_command_queue queue, const struct launch *launch,
                                cl_event *event)
{
    const int64_t begin_ns = now_ns();
    enqueue(queue, launch, event);
    CHECK(clFinish, queue);
    return (double)(now_ns() - begin_ns);
}

/* delay.c */
struct delay {
    struct launch launch;
    cl_mem readings; /* For each slot: start, end, spins, unused. */
};

double delay_ticks_per_ns(void);
struct delay new_delay(cl_command_queue queue, size_t groups, size_t group_size,
                       size_t duration_ns);
void release_delay(const struct delay *delay);

void run_cold(void);
void run_launch(void);
void run_sync(void);
void run_callback(void);
void run_arrival(void);
void run_one_core(void);
void run_observer(void);
void run_grid(void);
void run_gap(void);
void run_pipeline(void);
void run_transfer(void);
void run_arguments(void);
void run_waiting(void);
void run_objects(void);
void run_live_objects(void);
void run_idle(void);
