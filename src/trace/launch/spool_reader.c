/* Reads what the recorder left, process by process, into one trace. The recorder shares its memory
 * with the program, which may have overwritten it, so every number is checked. */
#include "trace/launch/launch.h"

#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"
#include "trace/spool_format.h"
#include "wire/wire.h"

/* A spool numbers names and commands across its devices. This is one's index on its device. */
struct location {
    uint32_t device;
    uint32_t index;
};

LIST_TYPE(locations, struct location);

struct spooled_process {
    struct spool_reader *reader;
    struct arena scratch;
    struct spool_head head;
    size_t device_count;
    struct inventory devices[SPOOL_MOST_DEVICES];
    struct trace_stream streams[SPOOL_MOST_DEVICES];
    struct traced_host host;
    struct locations names;
    struct locations commands;
    size_t most_commands; /* That a file of its size can hold. */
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

static bool take_queue(struct spooled_process *process, const struct wire_record *record)
{
    uint8_t flags[sizeof(struct traced_queue)];
    if (!unpack(record, flags, sizeof flags))
        return false;

    LIST_PUSH(&process->reader->lists, &process->host.queues,
              ((struct traced_queue){flags[0] != 0, flags[1] != 0, flags[2] != 0}));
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

    const struct location location = {name.device, (uint32_t)names->count};
    names->items[names->count++] =
        (struct traced_name){string_or(text, "unnamed-kernel"), (enum command_kind)name.kind,
                             (size_t)process->head.past_limit[process->names.count], name.arguments,
                             (uint16_t)at_most(name.buffer_arguments, name.arguments)};
    LIST_PUSH(&process->scratch, &process->names, location);
    return true;
}

/* Turns a command's number in the process into its number on the device, or 0. */
static uint32_t renumber(const struct spooled_process *process, uint32_t device, uint32_t command)
{
    if (command == 0 || command > process->commands.count)
        return 0;

    const struct location location = process->commands.items[command - 1];
    return location.device == device ? location.index + 1 : 0;
}

static struct wait_list renumber_list(const struct spooled_process *process, uint32_t device,
                                      struct wait_list list)
{
    for (size_t i = 0; i < COUNT_OF(list.commands); i++)
        list.commands[i] = renumber(process, device, list.commands[i]);
    return list;
}

static struct traced_command *command_at(struct spooled_process *process, size_t number)
{
    const struct location location = process->commands.items[number];
    return &process->streams[location.device].commands.items[location.index];
}

static bool take_command(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_reader *reader = process->reader;
    struct spool_command command;
    if (!unpack(record, &command, sizeof command) || command.name >= process->names.count ||
        command.function >= FUNCTION_COUNT || command.state >= STATE_COUNT ||
        command.queue >= process->host.queues.count ||
        !is_interval(command.begin_ns, command.end_ns))
        return false;

    const struct location name = process->names.items[command.name];
    struct trace_stream *stream = &process->streams[name.device];
    process->is_past_limit = reader->commands >= reader->trace.limit;
    if (process->is_past_limit) {
        stream->names.items[name.index].past_limit++;
        return true;
    }

    if (stream->commands.count == 0)
        LIST_RESERVE(&reader->lists, &stream->commands, process->most_commands);
    struct traced_command *traced = LIST_ADD(&reader->lists, &stream->commands);
    if (!traced)
        return false;
    *traced = (struct traced_command){
        .row = {.host_begin = command.begin_ns,
                .host_enqueued = command.end_ns,
                .name = name.index,
                .queue = command.queue},
        .size = command.size,
        .group_size = command.group_size,
        .caller = command.caller,
        .wait_list = renumber_list(process, name.device, command.wait_list),
        .live_objects = command.live_objects,
        .commonest_object = command.commonest_object,
        .function = command.function,
        .state = command.state,
        .blocking = command.blocking != 0,
        .is_pinned = command.is_pinned != 0,
        .gives_event = command.gives_event != 0,
    };

    reader->commands++;
    LIST_PUSH(&process->scratch, &process->commands,
              ((struct location){name.device, (uint32_t)stream->commands.count - 1}));
    return true;
}

static bool take_stamps(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_stamps stamps;
    if (!unpack(record, &stamps, sizeof stamps) || stamps.seen_ns < 0)
        return false;
    if (stamps.command >= process->commands.count)
        return process->is_past_limit;

    struct traced_command *command = command_at(process, stamps.command);
    memcpy(command->row.stamps, stamps.stamps, sizeof stamps.stamps);
    command->row.host_done = stamps.seen_ns;
    command->row.refused = stamps.refused;
    command->row.unwritten = stamps.unwritten;
    command->state = stamps.aborted ? STATE_ABORTED : STATE_STAMPED;
    return true;
}

static bool take_callback(struct spooled_process *process, const struct wire_record *record)
{
    struct spool_callback callback;
    if (!unpack(record, &callback, sizeof callback) || callback.begin_ns < 0)
        return false;
    if (callback.command - 1 >= process->commands.count)
        return process->is_past_limit;

    struct traced_command *command = command_at(process, (size_t)callback.command - 1);
    if (command->callback_ns == 0)
        command->callback_ns = callback.begin_ns;
    return true;
}

static bool take_call(struct spooled_process *process, const struct wire_record *record)
{
    struct traced_call call;
    if (!unpack(record, &call, sizeof call) || call.kind >= CALL_KIND_COUNT ||
        call.function >= FUNCTION_COUNT || !is_interval(call.begin_ns, call.end_ns) ||
        call_inside_ns(&call) < 0 || (call.queue > 0 && call.queue >= process->host.queues.count))
        return false;

    call.after = call_is_wait(call.kind) ? renumber(process, call.device, call.after) : 0;
    call.awaited = renumber(process, call.device, call.awaited);
    if (call.kind == CALL_MARKER)
        call.marker.wait_list = renumber_list(process, call.device, call.marker.wait_list);
    if (!process->is_past_limit)
        LIST_PUSH(&process->reader->lists, &process->host.calls, call);
    return true;
}

static const char *text_of(const struct spooled_process *process, const struct wire_record *record)
{
    const int length = (int)at_most(record->length, SPOOL_BUFFER_BYTES);
    return arena_format(&process->reader->lists, "%.*s", length, record->bytes);
}

static bool take_stack(struct spooled_process *process, const struct wire_record *record)
{
    LIST_PUSH(&process->reader->lists, &process->host.stacks, text_of(process, record));
    return true;
}

static bool take_program(struct spooled_process *process, const struct wire_record *record)
{
    process->host.program = text_of(process, record);
    return true;
}

static bool take_unseen_function(struct spooled_process *process, const struct wire_record *record)
{
    process->host.unseen_function = utf8_clean(process->reader->arena, text_of(process, record));
    return true;
}

/* Takes the records that follow the head. Stops with false at the first that is damaged. */
static bool take_records(struct spooled_process *process, const struct text *content)
{
    static bool (*const takers[])(struct spooled_process *, const struct wire_record *) = {
        [SPOOL_DEVICE] = take_device,   [SPOOL_NAME] = take_name,
        [SPOOL_COMMAND] = take_command, [SPOOL_STAMPS] = take_stamps,
        [SPOOL_CALL] = take_call,       [SPOOL_STACK] = take_stack,
        [SPOOL_QUEUE] = take_queue,     [SPOOL_CALLBACK] = take_callback,
        [SPOOL_PROGRAM] = take_program, [SPOOL_UNSEEN_FUNCTION] = take_unseen_function,
    };

    /* A list that grows leaves its copies behind, whereas room that is not used takes no memory. */
    process->most_commands =
        at_most(content->length / sizeof(struct spool_command), process->reader->trace.limit);
    LIST_RESERVE(&process->reader->lists, &process->host.calls,
                 content->length / sizeof(struct traced_call));

    size_t offset = sizeof process->head;
    struct wire_record record;
    while (wire_next(content, &offset, &record))
        if (record.kind >= COUNT_OF(takers) || !takers[record.kind] ||
            !takers[record.kind](process, &record))
            return false;
    return offset == content->length;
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

    process->host.totals = totals;
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        const struct spool_total *recorded = &process->head.recorded[i];
        const struct spool_total *brief = &process->head.brief[i];
        totals[i] =
            (struct call_total){recorded->count + brief->count, recorded->time_ns + brief->time_ns,
                                brief->count, brief->time_ns};
    }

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
    else if (!take_records(process, content))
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
