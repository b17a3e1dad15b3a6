/* Writes this process's spool, whose layout is in trace/spool_format.h. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/posix/posix.h"
#include "base/string.h"

enum { CALLS_PER_COMMAND = 4, SPARE_CALLS = 100000 };

/* No descriptor stays open: the program may close it, or count on its number. */
static struct {
    char folder[PATH_MAX];
    char path[PATH_MAX];
    struct spool_head *_Atomic head;
    uint64_t limit;
    uint64_t commands;
    uint64_t calls;
    bool has_failed;
} spool;

static atomic_bool is_full;

/* Past the limit on file sizes, the program would be sent SIGXFSZ. */
static bool may_grow_to(uint64_t bytes)
{
    struct rlimit most;
    return getrlimit(RLIMIT_FSIZE, &most) != 0 || most.rlim_cur == RLIM_INFINITY ||
           bytes <= most.rlim_cur;
}

/* The blocks are allocated first, or a full disk would show as SIGBUS. */
static int create_file(void)
{
    string_format(spool.path, sizeof spool.path, "%s/%020" PRId64 "-%ld" SPOOL_SUFFIX, spool.folder,
                  clock_now_ns(), (long)getpid());
    int file = open(spool.path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno;

    int cause =
        may_grow_to(sizeof *spool.head) ? posix_fallocate(file, 0, sizeof *spool.head) : EFBIG;
    if (!cause) {
        void *head = mmap(NULL, sizeof *spool.head, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (head == MAP_FAILED) { /* NOLINT(performance-no-int-to-ptr) */
            cause = errno;
        } else {
            spool.head = head;
            spool.head->magic = SPOOL_MAGIC;
        }
    }

    descriptor_close(&file);
    return cause;
}

static size_t buffered_bytes(void)
{
    return (size_t)(spool.head->made_bytes - spool.head->written_bytes);
}

static int empty_buffer(void)
{
    if (!may_grow_to(sizeof *spool.head + spool.head->made_bytes))
        return EFBIG;

    const int file = open(spool.path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return errno;

    int cause = descriptor_write_all(file, spool.head->buffer, buffered_bytes()) ? 0 : errno;
    if (close(file) != 0 && !cause)
        cause = errno;

    if (!cause)
        spool.head->written_bytes = spool.head->made_bytes;
    atomic_signal_fence(memory_order_seq_cst);
    return cause;
}

/* Leaves the program's errno alone, and gives it no new point at which a thread is cancelled. */
SELDOM static bool run_transparently(int (*file_work)(void))
{
    const int programs_errno = errno;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const int cause = file_work();
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = programs_errno;

    if (cause)
        spool_fail(cause);
    return !cause;
}

bool spool_start(void)
{
    const char *folder = secure_getenv(SPOOL_FOLDER_VARIABLE);
    const char *limit = secure_getenv(SPOOL_LIMIT_VARIABLE);
    if (!folder || !limit)
        return false;

    string_format(spool.folder, sizeof spool.folder, "%s", folder);
    spool.limit = strtoull(limit, NULL, 10);
    return run_transparently(create_file);
}

bool spool_has_room(void)
{
    return !atomic_load_explicit(&is_full, memory_order_relaxed);
}

void spool_fail(int cause)
{
    if (spool.head && !spool.has_failed)
        spool.head->failure = (uint64_t)cause;
    spool.has_failed = true;
    atomic_store(&is_full, true);
}

bool spool_add(enum spool_kind kind, const void *record, size_t size)
{
    const uint64_t frame[] = {kind, size};
    const size_t framed_size = sizeof frame + size;
    if (framed_size > SPOOL_BUFFER_BYTES)
        spool_fail(EMSGSIZE);

    if ((!spool.head || buffered_bytes() + framed_size > SPOOL_BUFFER_BYTES) && !spool.has_failed)
        run_transparently(spool.head ? empty_buffer : create_file); /* A fork has no file yet. */

    struct spool_head *head = spool.head;
    if (spool.has_failed || !head)
        return false;

    char *end = head->buffer + (head->made_bytes - head->written_bytes);
    memcpy(end, frame, sizeof frame);
    memcpy(end + sizeof frame, record, size);

    /* The count moves last, so a record that a kill cuts short is never seen. */
    atomic_signal_fence(memory_order_seq_cst);
    head->made_bytes += framed_size;
    return true;
}

bool spool_add_command(const struct spool_command *command, bool is_kernel, uint32_t *number)
{
    this_thread()->latest_call_end = 0;
    if (!spool_has_room() || !spool_add(SPOOL_COMMAND, command, sizeof *command)) {
        if (spool.head)
            spool.head->past_limit[command->name]++;
        this_thread()->latest_kernel = 0;
        spool.calls = UINT64_MAX; /* Later calls concern commands that are not recorded. */
        return false;
    }

    *number = (uint32_t)spool.commands++;
    if (is_kernel)
        this_thread()->latest_kernel = *number + 1;
    if (spool.commands >= spool.limit)
        atomic_store(&is_full, true);
    return true;
}

/* Brief calls give way first, so that a talkative program's waits and builds are all kept. */
static bool has_room_for(const struct traced_call *call)
{
    const bool is_brief = call->kind == CALL_OTHER && call->end_ns - call->begin_ns < BRIEF_NS;
    return spool.calls < (is_brief ? 1 : CALLS_PER_COMMAND) * spool.limit + SPARE_CALLS;
}

void spool_add_call(struct traced_call call)
{
    this_thread()->latest_call_end = 0;
    call.after = this_thread()->latest_kernel;
    if (!has_room_for(&call) || !spool_add(SPOOL_CALL, &call, sizeof call))
        return;

    spool.calls++;
    this_thread()->latest_call_end = spool.head->made_bytes;
}

static char *latest_call_in_buffer(void)
{
    const size_t end = (size_t)(this_thread()->latest_call_end - spool.head->written_bytes);
    return spool.head->buffer + end - sizeof(struct traced_call);
}

bool spool_read_latest_call(struct traced_call *call)
{
    if (!spool.head || this_thread()->latest_call_end <= spool.head->written_bytes)
        return false;

    memcpy(call, latest_call_in_buffer(), sizeof *call);
    return true;
}

void spool_replace_latest_call(const struct traced_call *call)
{
    memcpy(latest_call_in_buffer(), call, sizeof *call);
}

static void add_unshared(_Atomic uint64_t *sum, int64_t amount)
{
    const uint64_t before = atomic_load_explicit(sum, memory_order_relaxed);
    atomic_store_explicit(sum, before + (uint64_t)amount, memory_order_relaxed);
}

void spool_count_call(enum function function, int64_t time_ns)
{
    struct spool_head *head = spool.head;
    if (head) {
        add_unshared(&head->recorded[function].count, 1);
        add_unshared(&head->recorded[function].time_ns, time_ns);
    }
}

void spool_count_brief(enum function function, int64_t time_ns)
{
    struct spool_head *head = spool.head;
    if (!head)
        return;

    add_unshared(&head->brief[function].time_ns, time_ns);
    atomic_fetch_add_explicit(&head->brief[function].count, 1, memory_order_relaxed);
}

void spool_forget(void)
{
    if (spool.head)
        munmap(spool.head, sizeof *spool.head);
    spool.head = NULL;

    spool.commands = spool.calls = 0;
    spool.has_failed = false;
    this_thread()->latest_call_end = 0;
    this_thread()->latest_kernel = 0;
    atomic_store(&is_full, false);
}
