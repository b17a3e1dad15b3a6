/* The file in which the recorder leaves one process's commands: a head, then wire records.
 *
 * The head is mapped into the process, and new records collect in its buffer. So each record is in
 * the file as soon as it is made, without a system call, however the process ends. */
#pragma once

#include "trace/functions.h"

#define RECORDER_FILE "libcllatency-layer.so"

/* The loaders' variables that name the recorder. The user's own value of each is saved in a
 * variable of the same name after SAVED_PREFIX. */
#define LAYERS_VARIABLE "OPENCL_LAYERS"
#define DRIVERS_VARIABLE "OCL_ICD_FILENAMES"
#define SAVED_PREFIX "CLLATENCY_TRACE_"

#define SPOOL_FOLDER_VARIABLE "CLLATENCY_TRACE_FOLDER"
#define SPOOL_LIMIT_VARIABLE "CLLATENCY_TRACE_LIMIT"
#define SPOOL_LIGHT_VARIABLE "CLLATENCY_TRACE_LIGHT"
#define SPOOL_SUFFIX ".spool"
#define SPOOL_MAGIC UINT64_C(0x316c6f6f70736c63)

/* Emptying the buffer takes five system calls, which in a container may take a millisecond. */
enum { SPOOL_BUFFER_BYTES = 1024 * 1024, SPOOL_MOST_NAMES = 4096, SPOOL_MOST_DEVICES = 64 };
enum { SPOOL_MOST_STACKS = 4096 };

/* Threads add to these without the lock. They may lose each other's times, but not counts. */
struct spool_total {
    _Atomic uint64_t count;
    _Atomic uint64_t time_ns;
};

struct spool_head {
    uint64_t magic;
    uint64_t made_bytes;    /* Of whole records. */
    uint64_t written_bytes; /* So many of them follow the head; the rest are in the buffer. */
    uint64_t failure;       /* The errno that ended the recording, or 0. */
    uint64_t past_limit[SPOOL_MOST_NAMES];
    struct spool_total recorded[FUNCTION_COUNT];
    struct spool_total brief[FUNCTION_COUNT];
    char buffer[SPOOL_BUFFER_BYTES];
};

/* Devices, queues, names, commands and stacks are numbered in the order of their records. */
enum spool_kind {
    SPOOL_DEVICE = 1, /* struct inventory of one device, by its shape */
    SPOOL_QUEUE,      /* struct traced_queue */
    SPOOL_NAME,
    SPOOL_COMMAND,
    SPOOL_STAMPS,
    SPOOL_CALLBACK,
    SPOOL_CALL,  /* struct traced_call, with the process's own numbers of commands */
    SPOOL_STACK, /* Text, as in struct traced_host; so are the next two. */
    SPOOL_PROGRAM,
    SPOOL_UNSEEN_FUNCTION,
};

enum { SPOOL_NAME_BYTES = 248 };

struct spool_name {
    uint32_t device;
    uint32_t kind;
    uint16_t arguments;
    uint16_t buffer_arguments;
    char text[SPOOL_NAME_BYTES];
};

struct spool_command {
    int64_t begin_ns;
    int64_t end_ns;
    uint64_t size;
    uint32_t group_size;
    struct caller caller;
    struct wait_list wait_list;
    uint32_t live_objects;
    uint16_t name;
    uint16_t queue;
    uint8_t function;
    uint8_t state;
    uint8_t commonest_object : 2;
    uint8_t blocking : 1;
    uint8_t is_pinned : 1;
    uint8_t gives_event : 1;
};

struct spool_callback {
    int64_t begin_ns;
    uint64_t command; /* Counted from 1. */
};

struct spool_stamps {
    uint64_t stamps[STAMP_COUNT];
    int64_t seen_ns;
    uint32_t command;
    uint8_t refused;
    uint8_t unwritten;
    uint16_t aborted;
};
