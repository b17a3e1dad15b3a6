/* Collects a job's messages into its outcome. It starts no process, so the library can link it. */
#include "sweep/launcher.h"

bool outcome_take(struct arena *arena, struct worker_outcome *outcome,
                  const struct wire_record *message, struct error *error)
{
    struct recording recording;
    switch (message->kind) {
    case MESSAGE_SURROUNDINGS:
        return wire_decode(arena, message, &surroundings_shape, &outcome->surroundings, error);
    case MESSAGE_INVENTORY:
        return wire_decode(arena, message, &inventory_shape, &outcome->inventory, error);
    case MESSAGE_PROFILE:
        outcome->tasks_done++;
        return wire_decode(arena, message, &profile_shape, &outcome->profile, error);
    case MESSAGE_RECORDING:
        TRY(wire_decode(arena, message, &recording_shape, &recording, error));
        outcome->tasks_done++;
        LIST_PUSH(arena, &outcome->recordings, recording);
        return true;
    default:
        break;
    }

    struct note note;
    TRY(wire_decode(arena, message, &note_shape, &note, error));
    outcome->device_is_gone = message->kind == MESSAGE_NO_DEVICE;
    outcome->is_users_mistake = message->kind == MESSAGE_MISTAKE;
    if (message->kind == MESSAGE_DONE)
        outcome->ending = WORKER_DONE;
    else if (message->kind == MESSAGE_YIELD)
        outcome->ending = WORKER_YIELDED;
    else if (message->kind == MESSAGE_STEP)
        outcome->step = note.text;
    else
        outcome->complaint = note.text;
    return true;
}
