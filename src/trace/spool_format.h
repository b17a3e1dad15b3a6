/* The file in which the recorder leaves one process's commands: a head, then wire records.
 *
 * The head is mapped into the process, and new records collect in its buffer. So each record is in
 * the file as soon as it is made, without a system call, however the process ends. */
#pragma once

#include "model/trace.h"

#define SPOOL_FOLDER_VARIABLE "CLLATENCY_TRACE_FOLDER"
#define SPOOL_LIMIT_VARIABLE "CLLATENCY_TRACE_LIMIT"
#define SPOOL_SUFFIX ".spool"
#define SPOOL_LAYER_FILE "libcllatency-layer.so"
#define SPOOL_PRELOAD_FILE "libcllatency-preload.so"
#define SPOOL_MAGIC UINT64_C(0x316c6f6f70736c63)

enum { SPOOL_BUFFER_BYTES = 64 * 1024, SPOOL_MOST_NAMES = 4096, SPOOL_MOST_DEVICES = 64 };

struct spool_head {
    uint64_t magic;
    uint64_t made_bytes;    /* Of whole records. */
    uint64_t written_bytes; /* So many of them follow the head; the rest are in the buffer. */
    uint64_t failure;       /* The errno that ended the recording, or 0. */
    uint64_t past_limit[SPOOL_MOST_NAMES];
    char buffer[SPOOL_BUFFER_BYTES];
};

/* Devices, names and commands are numbered from 0 in the order of their records. */
enum spool_kind {
    SPOOL_DEVICE = 1, /* struct inventory of one device, by its shape */
    SPOOL_NAME,
    SPOOL_COMMAND,
    SPOOL_STAMPS,
    SPOOL_CALL,
};

enum { SPOOL_NAME_BYTES = 248 };

struct spool_name {
    uint32_t device;
    uint32_t kind;
    char text[SPOOL_NAME_BYTES];
};

struct spool_command {
    int64_t begin_ns;
    int64_t end_ns;
    uint64_t size;
    uint32_t group_size;
    uint32_t name;
    uint32_t queue;
    uint16_t blocking;
    uint16_t crowded_out;
};

struct spool_stamps {
    uint64_t stamps[STAMP_COUNT];
    int64_t seen_ns;
    uint32_t command;
    uint8_t refused;
    uint8_t unwritten;
    uint16_t aborted;
};

struct spool_call {
    int64_t begin_ns;
    int64_t end_ns;
    uint32_t kind;
    uint32_t device;
    uint32_t queue;
    uint32_t after; /* A command's number plus 1, or 0. */
};
