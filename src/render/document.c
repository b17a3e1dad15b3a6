#include "render/document.h"

#include <string.h>

#include "base/string.h"
#include "base/utf8.h"

void document_init(struct document *document, struct arena *arena, struct medium medium)
{
    const struct block empty = {.document = document, .arena = arena};
    *document = (struct document){medium, .body = empty, .footer = empty, .discarded = empty};
}

static void *copy_of(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

struct block *doc_add(struct block *parent, struct block block)
{
    block.document = parent->document;
    block.arena = parent->arena;

    struct block *added = copy_of(parent->arena, &block, 1, sizeof block);
    if (!added)
        return &parent->document->discarded;

    if (parent->last)
        parent->last->next = added;
    else
        parent->first = added;
    parent->last = added;
    return added;
}

struct block *doc_say(struct block *parent, enum block_kind kind, enum tone tone,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(parent->arena, format, arguments);
    va_end(arguments);

    return doc_add(parent, (struct block){kind, text, tone});
}

struct block *doc_chapter(struct block *parent, const char *title, const char *anchor)
{
    return doc_add(parent, (struct block){BLOCK_CHAPTER, title, .anchor = anchor});
}

struct block *doc_section(struct block *parent, const char *title)
{
    return doc_add(parent, (struct block){BLOCK_SECTION, title});
}

struct block *doc_gallery(struct block *parent, enum gallery_layout layout)
{
    return doc_add(parent, (struct block){BLOCK_GALLERY, .layout = layout});
}

struct block *doc_table(struct block *parent, const char *title, struct table table)
{
    struct columns *columns = &table.columns;
    columns->items = copy_of(parent->arena, columns->items, columns->count, sizeof *columns->items);

    const struct table *copy = copy_of(parent->arena, &table, 1, sizeof table);
    return doc_add(parent, (struct block){BLOCK_TABLE, title, .table = copy});
}

struct block *doc_chart(struct block *parent, struct chart chart)
{
    const struct chart *copy = copy_of(parent->arena, &chart, 1, sizeof chart);
    return doc_add(parent, (struct block){BLOCK_CHART, .chart = copy});
}

struct block *doc_row(struct block *parent, struct strings texts)
{
    struct block *row = doc_add(parent, (struct block){BLOCK_ROW});
    FOR_EACH (const char *, text, &texts)
        doc_cell(row, (struct cell){*text});
    return row;
}

void doc_add_each(struct block *parent, struct block model, struct strings texts)
{
    FOR_EACH (const char *, text, &texts) {
        model.text = *text;
        doc_add(parent, model);
    }
}

void doc_break(struct block *parent)
{
    doc_add(parent, (struct block){BLOCK_BREAK});
}

void doc_cell(struct block *row, struct cell cell)
{
    cell.text = arena_copy(row->arena, string_or(cell.text, ""));
    LIST_PUSH(row->arena, &row->cells, cell);
}

void doc_mark(struct block *block, struct mark mark)
{
    LIST_PUSH(block->arena, &block->marks, mark);
}

void doc_key(struct block *block, enum colour colour, const char *label)
{
    doc_mark(block, (struct mark){MARK_KEY, .colour = colour, .label = label});
}

bool doc_spend(const struct block *block, enum allowance allowance)
{
    static const size_t most[ALLOWANCE_COUNT] = {
        [ALLOW_CHARTS] = 240,
        [ALLOW_FOLDED_CHARTS] = 400,
        [ALLOW_LARGE_CHARTS] = 36,
        [ALLOW_ROWS] = 2500,
    };

    size_t *spent = &block->document->spent[allowance];
    if (!doc_medium(block)->has_pictures || *spent == most[allowance])
        return false;

    *spent += 1;
    return true;
}

size_t table_measure(const struct block *table, size_t column)
{
    size_t longest = utf8_width(string_or(table->table->columns.items[column].heading, ""));

    FOR_EACH_CHILD(row, table)
    if (column < row->cells.count && utf8_width(row->cells.items[column].text) > longest)
        longest = utf8_width(row->cells.items[column].text);
    return longest;
}

const char *block_heading(const struct block *block)
{
    if (!block->aside)
        return block->text;
    return arena_format(block->arena, "%s (%s)", block->text, block->aside);
}
