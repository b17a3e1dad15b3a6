#include "trace/launch/spool_reader.h"

#include <string.h>

#include "base/os/file.h"
#include "trace/launch/records.h"

/* Moves the records that were still in the head's buffer behind the others. */
static bool join_records(struct spool_head *head, struct text *content)
{
    if (content->length < sizeof *head)
        return false;

    memcpy(head, content->bytes, sizeof *head);
    if (head->magic != SPOOL_MAGIC || head->written_bytes > content->length - sizeof *head ||
        head->made_bytes - head->written_bytes > sizeof head->buffer)
        return false;

    text_truncate(content, sizeof *head + (size_t)head->written_bytes);
    text_add_bytes(content, head->buffer, (size_t)(head->made_bytes - head->written_bytes));
    return true;
}

/* Devices that nothing tells apart are matched between processes by their order of first use. */
static struct traced_device *find_device(const struct spooled_process *process, size_t number)
{
    const struct inventory *own = &process->devices[number];
    const struct identity *identity = &own->devices.items[0].identity;
    size_t twins_before = 0;
    for (size_t i = 0; i < number; i++)
        twins_before +=
            process->streams[i].names.count > 0 &&
            identity_same_device(&process->devices[i].devices.items[0].identity, identity);

    struct traced_devices *devices = &process->reader->trace.devices;
    FOR_EACH (struct traced_device, device, devices)
        if (identity_same_device(&device->found.identity, identity) && twins_before-- == 0)
            return device;

    struct traced_device *added = LIST_ADD(&process->reader->lists, devices);
    if (added)
        *added = (struct traced_device){own->devices.items[0], own->platforms.items[0]};
    return added;
}

static void add_streams(struct spooled_process *process)
{
    struct arena *lists = &process->reader->lists;
    struct call_total *totals = arena_alloc(lists, FUNCTION_COUNT, sizeof *totals);
    if (!totals)
        return;
    process->host.totals = memcpy(totals, process->head.totals, sizeof process->head.totals);

    size_t devices_used = 0;
    for (size_t i = 0; i < process->device_count; i++)
        devices_used += process->streams[i].names.count > 0;
    process->host.uses_several_devices = devices_used > 1;

    for (size_t i = 0; i < process->device_count; i++) {
        struct trace_stream *stream = &process->streams[i];
        stream->host = process->host;
        stream->device = i;

        struct traced_device *device = stream->names.count > 0 ? find_device(process, i) : NULL;
        if (device)
            LIST_PUSH(lists, &device->streams, *stream);
    }
}

static void take_spool(struct spooled_process *process, struct text *content)
{
    struct spool_reader *reader = process->reader;
    reader->spools++;
    if (!join_records(&process->head, content))
        reader->failure = "the recorder could not start its file; is there room in TMPDIR?";
    else if (!records_take(process, content))
        reader->failure = "the recording is damaged, and only its beginning was read";
    else if (process->head.failure)
        reader->failure = arena_format(reader->arena, "the recording ended early: %s",
                                       strerror((int)process->head.failure));

    add_streams(process);
}

bool spool_read(struct spool_reader *reader, const char *path, struct error *error)
{
    struct text content = {0};
    struct spooled_process process = {.reader = reader};
    bool was_read = file_read(path, SIZE_MAX / 2, &content, error);
    if (was_read) {
        take_spool(&process, &content);
        was_read = text_check(&content, error);
    }

    text_release(&content);
    arena_release_scratch(&process.scratch, &reader->lists);
    return was_read && arena_check(&reader->lists, error) && arena_check(reader->arena, error);
}
