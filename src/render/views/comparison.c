/* A comparison: the verdict, then each model and device, and how to measure it again. */
#include <string.h>

#include "base/text.h"
#include "render/views/views.h"

/* In a larger fleet, only the devices that need attention are shown one by one. */
enum { MOST_DEVICES_IN_FULL = 8, MOST_FILES_NAMED = 3 };

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_"
#define QUOTED_LETTERS PLAIN_LETTERS " !\"#$&()*;?^{}~"

static struct block *add_section(struct block *parent, const char *name, enum verdict verdict)
{
    return doc_add(parent, (struct block){BLOCK_SECTION, name, verdict_tone(verdict),
                                          .badge = comparison_verdict(verdict)});
}

static const char *name_files(struct arena *arena, const struct strings *files)
{
    if (files->count == 0)
        return "nothing";
    if (files->count <= MOST_FILES_NAMED)
        return strings_join(arena, files, ", ");
    return arena_format(arena, "%s and %zu more", files->items[0], files->count - 1);
}

static void add_device(struct block *parent, const struct compared_device *device, double threshold)
{
    struct arena *arena = parent->arena;
    struct block *section =
        add_section(parent, comparison_device_name(arena, device), device->verdict);
    section->aside = arena_format(arena, "%s → %s", name_files(arena, &device->base_files),
                                  name_files(arena, &device->new_files));

    const struct strings account = comparison_device_account(arena, device);
    for (size_t i = 0; i < account.count; i++) {
        const enum tone tone = i == 0 && device->simulated ? TONE_WARNING : TONE_PLAIN;
        doc_add(section, (struct block){BLOCK_ITEM, account.items[i], tone, .hangs = true});
    }

    view_changes(section, &device->results, threshold);
}

static void add_devices(struct block *body, const struct comparison *comparison)
{
    static const struct column columns[] = {{"device", .is_left = true}, {"verdict"}};

    const bool shows_all =
        doc_medium(body)->is_verbose || comparison->devices.count <= MOST_DEVICES_IN_FULL;
    struct compared_devices others = {0};
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (shows_all || verdict_is_bad(device->verdict))
            add_device(body, device, comparison->threshold);
        else
            LIST_PUSH(body->arena, &others, *device);
    }
    if (others.count == 0)
        return;

    doc_break(body);
    struct block *fold = doc_say(body, BLOCK_FOLD, TONE_PLAIN,
                                 "No regression was found on %zu more devices", others.count);
    fold->aside = arena_format(body->arena, "%s; --verbose shows them.", fold->text);

    struct block *table = doc_table(fold, NULL, (struct table){COLUMNS(columns)});
    FOR_EACH (const struct compared_device, device, &others)
        DOC_ROW(table, comparison_device_name(body->arena, device),
                comparison_verdict(device->verdict));
}

/* For Bash. What could end the line, or pass for markup where code is not honoured, is in hex. */
static const char *quoted(struct arena *arena, const char *word)
{
    if (*word && !word[strspn(word, PLAIN_LETTERS)])
        return word;
    if (!word[strspn(word, QUOTED_LETTERS)])
        return arena_format(arena, "'%s'", word);

    struct text text = {0};
    text_add(&text, "$'");
    for (; *word; word++) {
        if (strchr(QUOTED_LETTERS, *word))
            text_add_bytes(&text, word, 1);
        else
            text_format(&text, "\\x%02x", (unsigned char)*word);
    }
    text_add(&text, "'");
    return text_move_to_arena(&text, arena);
}

static void add_reproduction(struct block *body, const struct steps *steps)
{
    struct block *section = doc_section(body, "To reproduce");

    FOR_EACH (const struct step, step, steps) {
        if (step->remark)
            doc_say(section, BLOCK_SENTENCE, TONE_PLAIN, "%s:", step->remark);

        struct strings words = {0};
        FOR_EACH (const char *, word, &step->words)
            LIST_PUSH(body->arena, &words, quoted(body->arena, *word));
        doc_add(section, (struct block){BLOCK_COMMAND, strings_join(body->arena, &words, " ")});
    }
}

void view_comparison(struct document *document, const struct comparison *comparison)
{
    static const char *const titles[VERDICT_COUNT] = {
        [VERDICT_NOT_COMPARED] = "Not compared",
        [VERDICT_REGRESSED] = "Regressed",
        [VERDICT_IMPROVED] = "Improved",
        [VERDICT_UNCHANGED] = "Unchanged",
        [VERDICT_INCONCLUSIVE] = "Inconclusive",
        [VERDICT_MISSING] = "Missing",
        [VERDICT_FAILED] = "Failed",
    };

    struct block *body = &document->body;
    document->kind = "comparison";
    document->title = titles[comparison->verdict];
    document->subtitle = comparison_conclusion(body->arena, comparison);
    document->headline = comparison_headline(body->arena, comparison);
    document->tone = verdict_tone(comparison->verdict);

    /* On a terminal, the first line says all there is to say of two commands. */
    const bool is_brief = !document->medium.has_folds && !document->medium.is_verbose;
    if (comparison->is_of_commands && comparison->complete && is_brief)
        return;

    doc_say(doc_gallery(body, GALLERY_STACKED), BLOCK_SENTENCE, TONE_DIM,
            "A dot is %s, and its line "
            "the interval that decides. The shaded band is the threshold of %s; slower is to the "
            "right. A row unfolds to its figures and its reason.",
            comparison->is_of_commands ? "the change, b over a"
                                       : "the adjusted change, new over base",
            wording_threshold(comparison->threshold).text);

    struct block *remarks = doc_add(body, (struct block){BLOCK_GROUP});
    doc_add_each(remarks, (struct block){BLOCK_WARNING, .tone = TONE_WARNING},
                 comparison->problems);
    doc_add_each(remarks, (struct block){BLOCK_WARNING, .tone = TONE_BAD}, comparison->warnings);
    doc_add_each(remarks, (struct block){BLOCK_NOTE, .tone = TONE_DIM}, comparison->notes);

    FOR_EACH (const struct compared_model, model, &comparison->models)
        view_changes(add_section(body, comparison_model_name(body->arena, model), model->verdict),
                     &model->results, comparison->threshold);
    add_devices(body, comparison);

    /* On a terminal, the reader has just typed the command. */
    if (document->medium.has_folds && comparison->reproduction.count > 0)
        add_reproduction(body, &comparison->reproduction);
}
