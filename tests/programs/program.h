/* A program to be traced: traced-program [scenario=NAME] [KEY=VALUE]... It takes its options and
 * its device as the bare loop does. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "../bench/bare/bare.h"

bool option_is(const char *key, const char *value);

/* A launch of a kernel that does nothing. */
struct launch named_launch(const char *name);

void play_loop(void);
void play_many_names(void);
void play_threads(void);
void play_fork(void);
void play_every_command(void);
void play_user_event(void);
void play_questions(void);
void play_timed_loop(void);
void play_start_up(void);
void play_habit(void);
void play_leak(void);
void play_renaming(void);
void play_command_buffer(void);
void play_usm(void);

/* Also the entry of the module that a host opens. */
int program_main(char **arguments);
