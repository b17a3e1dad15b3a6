/* When each command runs: the truth that the tests hold cllatency's figures against. */
#ifndef SIM_TIMELINE_H
#define SIM_TIMELINE_H

#include "objects.h"

/* From 0 to the limit inclusive, by the SplitMix64 hash of the seed. */
int64_t uniform(int64_t seed, int64_t limit);

/* Whether it waits for the earlier commands of its queue. */
bool follows_its_queue(cl_event command);

/* Fixes its times and does its work. All that it waits for must be placed. Needs the lock. */
void timeline_place(cl_event command);

/* From END until the host sees it. */
int64_t queue_completion_ns(cl_command_queue queue);

/* When the host learns that a placed command has ended. */
int64_t completion_ns(cl_event command);

/* CL_QUEUED, CL_SUBMITTED, CL_RUNNING or CL_COMPLETE. Needs the lock. */
cl_int status_at(cl_event command, int64_t now_ns);

#endif
