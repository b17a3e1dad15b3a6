/* The recorder shares its memory with the program, so every number is checked. */
#include "trace/launch/spool_reader.h"

#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"
#include "trace/spool_format.h"
#include "wire/wire.h"

/* Where one of the spool's names or commands went. */
struct place {
    uint32_t device;
    uint32_t index;
};

LIST_TYPE(places, struct place);

struct spooled_process {
    struct spool_reader *reader;
    struct arena scratch;
    struct spool_head head;
    size_t device_count;
    struct inventory devices[SPOOL_MOST_DEVICES];
    struct trace_stream streams[SPOOL_MOST_DEVICES];
    struct places names;
    struct places commands;
    bool is_past_limit;
};

static bool unpack(const struct wire_record *record, void *object, size_t size)
{
    if (record->length == size)
        memcpy(object, record->bytes, size);
    return record->length == size;
}

static bool is_interval(int64_t begin_ns, int64_t end_ns)
{
    return begin_ns >= 0 && end_ns >= begin_ns;
}

static bool take_device(struct spooled_process *process, const struct wire_record *record)
{
    if (process->device_count == SPOOL_MOST_DEVICES)
        return false;

    struct inventory *inventory = &process->devices[process->device_count];
    if (!wire_decode(process->reader->arena, record, &inventory_shape, inventory,
                     &(struct error){0}) ||
        inventory->devices.count != 1 || inventory->platforms.count != 1)
        return false;

    process->device_count++;
    return true;
}

static bool take_name(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_name name;
    if (!unpack(record, &name, sizeof name) || name.device >= process->device_count ||
        name.kind >= COMMAND_KIND_COUNT || process->names.count >= SPOOL_MOST_NAMES)
        return false;

    name.text[sizeof name.text - 1] = '\0';
    const char *text = utf8_clean(process->reader->arena, name.text);
    struct traced_names *names = &process->streams[name.device].names;
    if (string_equal(text, TRACE_ALL_KERNELS) || !LIST_RESERVE(&process->reader->lists, names, 1))
        return false;

    const struct place place = {name.device, (uint32_t)names->count};
    names->items[names->count++] =
        (struct traced_name){string_or(text, "unnamed-kernel"), (enum command_kind)name.kind,
                             (size_t)process->head.past_limit[process->names.count]};
    LIST_PUSH(&process->scratch, &process->names, place);
    return true;
}

static bool take_command(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_reader *reader = process->reader;
    struct spool_command command;
    if (!unpack(record, &command, sizeof command) || command.name >= process->names.count ||
        !is_interval(command.begin_ns, command.end_ns))
        return false;

    const struct place name = process->names.items[command.name];
    struct trace_stream *stream = &process->streams[name.device];
    process->is_past_limit = reader->commands >= reader->trace.limit;
    if (process->is_past_limit) {
        stream->names.items[name.index].past_limit++;
        return true;
    }

    struct traced_command *traced = LIST_ADD(&reader->lists, &stream->commands);
    if (!traced)
        return false;
    *traced = (struct traced_command){
        .row = {.host_begin = command.begin_ns,
                .host_enqueued = command.end_ns,
                .name = name.index,
                .queue = (uint16_t)command.queue},
        .size = command.size,
        .group_size = command.group_size,
        .state = command.crowded_out ? STATE_CROWDED_OUT : STATE_UNFINISHED,
        .blocking = command.blocking != 0,
    };

    reader->commands++;
    LIST_PUSH(&process->scratch, &process->commands,
              ((struct place){name.device, (uint32_t)stream->commands.count - 1}));
    return true;
}

static bool take_stamps(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_stamps stamps;
    if (!unpack(record, &stamps, sizeof stamps) || stamps.seen_ns < 0)
        return false;
    if (stamps.command >= process->commands.count)
        return process->is_past_limit;

    const struct place place = process->commands.items[stamps.command];
    struct traced_command *command = &process->streams[place.device].commands.items[place.index];
    memcpy(command->row.stamps, stamps.stamps, sizeof stamps.stamps);
    command->row.host_done = stamps.seen_ns;
    command->row.refused = stamps.refused;
    command->row.unwritten = stamps.unwritten;
    command->state = stamps.aborted ? STATE_ABORTED : STATE_STAMPED;
    return true;
}

/* A user event may hold up any device. */
static bool take_call(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_call call;
    if (!unpack(record, &call, sizeof call) || call.kind >= CALL_KIND_COUNT ||
        !is_interval(call.begin_ns, call.end_ns))
        return false;

    for (uint32_t device = 0; device < process->device_count && !process->is_past_limit; device++) {
        if (device != call.device && call.kind != CALL_SET_USER_EVENT)
            continue;

        struct traced_call traced = {call.begin_ns, call.end_ns, 0, (enum call_kind)call.kind,
                                     (uint16_t)call.queue};
        if (call.after > 0 && call.after <= process->commands.count &&
            process->commands.items[call.after - 1].device == device)
            traced.after = (size_t)process->commands.items[call.after - 1].index + 1;
        LIST_PUSH(&process->reader->lists, &process->streams[device].calls, traced);
    }
    return true;
}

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

static bool take_records(struct spooled_process *process, const struct text *content)
{
    static bool (*const takers[])(struct spooled_process *, const struct wire_record *) = {
        [SPOOL_DEVICE] = take_device, [SPOOL_NAME] = take_name, [SPOOL_COMMAND] = take_command,
        [SPOOL_STAMPS] = take_stamps, [SPOOL_CALL] = take_call,
    };

    size_t offset = sizeof process->head;
    struct wire_record record;
    while (wire_next(content, &offset, &record))
        if (record.kind >= COUNT_OF(takers) || !takers[record.kind] ||
            !takers[record.kind](process, &record))
            return false;
    return offset == content->length;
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

static void take_spool(struct spooled_process *process, struct text *content)
{
    struct spool_reader *reader = process->reader;
    reader->spools++;
    if (!join_records(&process->head, content))
        reader->failure = "the recorder could not start its file; is there room in TMPDIR?";
    else if (!take_records(process, content))
        reader->failure = "the recording is damaged, and only its beginning was read";
    else if (process->head.failure)
        reader->failure = arena_format(reader->arena, "the recording ended early: %s",
                                       strerror((int)process->head.failure));

    for (size_t i = 0; i < process->device_count; i++) {
        struct traced_device *device =
            process->streams[i].names.count > 0 ? find_device(process, i) : NULL;
        if (device)
            LIST_PUSH(&reader->lists, &device->streams, process->streams[i]);
    }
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
