/* The calling thread's stack, as offsets into files. Names are looked up after the program ends. */
#pragma once

#include <stdint.h>

/* Spools the stack when it is new. Gives its number, from 1, or 0. Call it without the lock. */
uint16_t stack_take(void);

/* After a fork. Needs the lock. */
void stacks_forget(void);
