#include "answer.h"

#include <string.h>

cl_int answer_bytes(struct query query, const void *bytes, size_t size)
{
    if (query.value && query.capacity < size)
        return CL_INVALID_VALUE;
    if (query.value && size > 0)
        memcpy(query.value, bytes, size);
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

cl_int answer_int(struct query query, cl_int number)
{
    return answer_bytes(query, &number, sizeof number);
}

cl_int answer_uint(struct query query, cl_uint number)
{
    return answer_bytes(query, &number, sizeof number);
}

cl_int answer_ulong(struct query query, cl_ulong number)
{
    return answer_bytes(query, &number, sizeof number);
}

cl_int answer_size(struct query query, size_t number)
{
    return answer_bytes(query, &number, sizeof number);
}

cl_int answer_pointer(struct query query, const void *pointer)
{
    return answer_bytes(query, &pointer, sizeof pointer);
}

cl_int answer_string(struct query query, const char *string)
{
    return answer_bytes(query, string, strlen(string) + 1);
}

cl_int answer_text(struct query query, const struct text *text)
{
    return answer_bytes(query, text->bytes, text->length + 1);
}

void *created(void *object, cl_int *status)
{
    if (status)
        *status = CL_SUCCESS;
    return object;
}

void *not_created(cl_int error, cl_int *status)
{
    if (status)
        *status = error;
    return NULL;
}
