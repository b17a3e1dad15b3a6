/* OpenCL's two ways of handing something back: clGet...Info and errcode_ret. */
#ifndef SIM_ANSWER_H
#define SIM_ANSWER_H

#include "objects.h"

struct query {
    size_t capacity;
    void *value;
    size_t *size;
};

cl_int answer_bytes(struct query query, const void *bytes, size_t size);
cl_int answer_int(struct query query, cl_int number);
cl_int answer_uint(struct query query, cl_uint number);
cl_int answer_ulong(struct query query, cl_ulong number);
cl_int answer_size(struct query query, size_t number);
cl_int answer_pointer(struct query query, const void *pointer);
cl_int answer_string(struct query query, const char *string);
cl_int answer_text(struct query query, const struct text *text);

/* Both store the status if it is wanted. The second returns NULL. */
void *created(void *object, cl_int *status);
void *not_created(cl_int error, cl_int *status);

#endif
