/* Prints a document for a terminal of 100 columns. Nothing that it prints can steer the terminal.
 * Children are indented under their parent, and sections and tables follow a blank line. */
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/printers.h"

enum { LINE_WIDTH = 100, STEP = 2, NAME_WIDTH = 10, NARROWEST_COLUMN = 12, COLUMN_GAP = 2 };

static void add_styled(const struct rendering *terminal, enum tone tone, const char *string)
{
    static const char *const codes[] = {
        [TONE_STRONG] = "\033[1m",   [TONE_DIM] = "\033[2m",    [TONE_GOOD] = "\033[32m",
        [TONE_WARNING] = "\033[33m", [TONE_BAD] = "\033[1;31m",
    };
    const bool is_styled = terminal->colour && tone != TONE_PLAIN && *string;

    if (is_styled)
        text_add(terminal->out, codes[tone]);
    utf8_add_printable(terminal->out, string);
    if (is_styled)
        text_add(terminal->out, "\033[0m");
}

static void add_blanks(const struct rendering *terminal, size_t count)
{
    text_repeat(terminal->out, " ", count);
}

/* What is left of `width` beside the string. */
static size_t room_beside(const char *string, size_t width)
{
    return width - at_most(utf8_width(string), width);
}

static void end_line(const struct rendering *terminal)
{
    size_t length = terminal->out->length;
    while (length > 0 && terminal->out->bytes[length - 1] == ' ')
        length--;

    text_truncate(terminal->out, length);
    text_add(terminal->out, "\n");
}

/* Never at the top, and never two in a row. */
static void add_blank_line(const struct rendering *terminal)
{
    const struct text *out = terminal->out;
    if (out->length > 1 && out->bytes[out->length - 2] != '\n')
        text_add(terminal->out, "\n");
}

/* Goes on from column `indent`, breaks between the items, and ends the line. */
static void fill_lines(const struct rendering *terminal, size_t indent, enum tone tone,
                       const struct strings *items, const char *separator)
{
    size_t column = indent;

    for (size_t i = 0; i < items->count; i++) {
        const size_t width = utf8_width(items->items[i]);

        if (i > 0 && column + utf8_width(separator) + width > LINE_WIDTH) {
            end_line(terminal);
            add_blanks(terminal, indent);
            column = indent;
        } else if (i > 0) {
            text_add(terminal->out, separator);
            column += utf8_width(separator);
        }

        add_styled(terminal, tone, items->items[i]);
        column += width;
    }
    end_line(terminal);
}

static void fill_words(const struct rendering *terminal, size_t indent, enum tone tone,
                       const char *string)
{
    struct strings words = {0};

    while (*string) {
        const size_t length = strcspn(string, " \n");
        if (length > 0)
            LIST_PUSH(terminal->arena, &words,
                      arena_format(terminal->arena, "%.*s", (int)length, string));

        string += length + strspn(string + length, " \n");
    }

    fill_lines(terminal, indent, tone, &words, " ");
}

static void add_paragraph(const struct rendering *terminal, size_t indent, enum tone tone,
                          const char *string)
{
    add_blanks(terminal, indent);
    fill_words(terminal, indent, tone, string);
}

static const char *shorten(struct arena *arena, const char *string, size_t width,
                           enum overflow overflow)
{
    const size_t length = strlen(string);
    if (utf8_width(string) <= width || width == 0 || overflow == OVERFLOW_PUSHES)
        return string;

    /* Names often differ only in how they end. */
    size_t kept_end = 0;
    if (overflow == OVERFLOW_CUTS_MIDDLE && utf8_width(string) == length)
        kept_end = (width - 1) / 2;

    const char *cut = string;
    for (size_t i = 1; i < width - kept_end; i++)
        utf8_next(&cut);
    return arena_format(arena, "%.*s…%s", (int)(cut - string), string, string + length - kept_end);
}

/* `begin` is the place in the line at which the cell's text begins. */
static void add_left_cell(const struct rendering *terminal, const struct cell *cell, size_t begin,
                          size_t width, enum overflow overflow)
{
    if (overflow == OVERFLOW_TAKES_LINE && utf8_width(cell->text) > width) {
        fill_words(terminal, begin, cell->tone, cell->text);
        add_blanks(terminal, begin + width);
        return;
    }

    const char *text = shorten(terminal->arena, cell->text, width, overflow);
    add_styled(terminal, cell->tone, text);
    add_blanks(terminal, room_beside(text, width));
}

/* Returns the place in the line at which the last cell's column ends. */
static size_t add_cells(const struct rendering *terminal, const struct columns *columns,
                        const struct block *row, size_t place)
{
    add_blanks(terminal, place);

    for (size_t i = 0; i < row->cells.count && i < columns->count; i++) {
        const struct column *column = &columns->items[i];
        const struct cell *cell = &row->cells.items[i];

        if (column->is_left) {
            const size_t inset = i == 0 ? at_most(STEP * row->depth, column->width) : 0;
            add_blanks(terminal, column->gap + inset);
            add_left_cell(terminal, cell, place + column->gap + inset, column->width - inset,
                          column->overflow);
        } else {
            /* Even what is too wide keeps a blank from its neighbour. */
            const size_t room = room_beside(cell->text, column->width);
            add_blanks(terminal, room == 0 && i > 0 ? 1 : room);
            add_styled(terminal, cell->tone, cell->text);
        }
        place += column->gap + column->width;
    }
    return place;
}

static size_t bar_cells(const struct table *table, double length)
{
    const double width = (double)table->bar_width;
    return (size_t)fmax(0, fmin(width, round(width * length / table->scale.high)));
}

static void add_bar(const struct rendering *terminal, const struct table *table,
                    const struct mark *bar)
{
    const size_t length = bar_cells(table, bar->to - bar->x);

    add_blanks(terminal, COLUMN_GAP + bar_cells(table, bar->x));
    if (length > 0)
        text_repeat(terminal->out, bar->colour == COLOUR_GREY ? "░" : "█", length);
    else
        text_add(terminal->out, "▏");
}

/* A remark takes the place of missing cells. Else it goes below, unless it is that of `above`. */
static void add_row(const struct rendering *terminal, const struct table *table, size_t indent,
                    const struct block *row, const struct block *above)
{
    const size_t end = add_cells(terminal, &table->columns, row, indent + table->indent);
    const char *remark = string_or(row->text, NULL);

    if (remark && row->cells.count < table->columns.count) {
        add_blanks(terminal, COLUMN_GAP);
        fill_words(terminal, end + COLUMN_GAP, TONE_DIM, remark);
        return;
    }

    if (table->bar_width > 0 && row->marks.count > 0)
        add_bar(terminal, table, &row->marks.items[0]);
    end_line(terminal);

    if (remark && !(above && string_equal(remark, above->text)))
        add_paragraph(terminal, indent + table->remark_indent, TONE_DIM, remark);
}

/* Gives every column its width. The first gets no more than the others leave of the line. */
static struct columns fit_columns(struct arena *arena, const struct block *block, size_t indent)
{
    const struct columns *wanted = &block->table->columns;
    struct columns columns = {0};
    size_t used = indent + block->table->indent;

    for (size_t i = 0; i < wanted->count; i++) {
        struct column column = wanted->items[i];
        const size_t needed = table_measure(block, i) + (column.is_left ? 0 : COLUMN_GAP);
        if (column.width == 0 || (column.shrinks && needed < column.width))
            column.width = needed;

        const bool may_run_over = column.is_left && i + 1 == wanted->count;
        if (i > 0 && !may_run_over)
            used += column.gap + column.width;
        LIST_PUSH(arena, &columns, column);
    }

    const size_t left = LINE_WIDTH - at_most(used, LINE_WIDTH - NARROWEST_COLUMN);
    if (columns.count > 0)
        columns.items[0].width = at_most(columns.items[0].width, left);
    return columns;
}

static void add_headings(const struct rendering *terminal, const struct table *table, size_t indent)
{
    struct block row = {BLOCK_ROW, .arena = terminal->arena};
    bool has_heading = false;

    FOR_EACH (const struct column, column, &table->columns) {
        has_heading |= column->heading && !column->hides_heading;
        doc_cell(&row, (struct cell){column->hides_heading ? "" : column->heading});
    }

    if (has_heading)
        add_row(terminal, table, indent, &row, NULL);
}

static void print_table(const struct rendering *terminal, const struct block *block, size_t indent)
{
    struct table table = *block->table;
    table.columns = fit_columns(terminal->arena, block, indent);

    add_blank_line(terminal);
    if (block->text)
        add_paragraph(terminal, indent, block->tone, block->text);
    add_headings(terminal, &table, indent);

    const struct block *above = NULL;
    FOR_EACH_CHILD(row, block)
    {
        if (row->kind == BLOCK_ROW)
            add_row(terminal, &table, indent, row, above);
        else
            add_paragraph(terminal, indent, row->tone, block_heading(row));
        above = row;
    }
}

static void print_heading(const struct rendering *terminal, const struct block *section,
                          size_t indent)
{
    add_blank_line(terminal);
    if (!section->badge) {
        add_paragraph(terminal, indent, indent == 0 ? TONE_STRONG : TONE_PLAIN, section->text);
        return;
    }

    add_blanks(terminal, indent);
    add_styled(terminal, TONE_STRONG, section->text);
    text_add(terminal->out, ": ");
    add_styled(terminal, section->tone, section->badge);
    end_line(terminal);
}

static void print_advice(const struct rendering *terminal, const struct block *advice,
                         size_t indent)
{
    struct arena *arena = terminal->arena;
    add_blanks(terminal, indent);
    add_styled(terminal, TONE_WARNING, "! ");
    fill_words(terminal, indent + STEP, TONE_PLAIN,
               arena_format(arena, "%s %s [%s]", advice->text, advice->aside, advice->name));

    struct strings evidence = {0};
    FOR_EACH (const struct cell, cell, &advice->cells)
        LIST_PUSH(arena, &evidence, cell->text);
    if (terminal->verbose && evidence.count > 0)
        add_paragraph(terminal, indent + STEP, TONE_DIM,
                      arena_format(arena, "From %s.", strings_join(arena, &evidence, ", ")));
}

/* A block that is one paragraph, with a sign or a name in front if its kind has one. */
static void print_line(const struct rendering *terminal, const struct block *block, size_t indent)
{
    add_blanks(terminal, indent);

    if (block->kind == BLOCK_WARNING || block->kind == BLOCK_NOTE) {
        add_styled(terminal, block->tone, block->kind == BLOCK_WARNING ? "! " : "- ");
        indent += STEP;
    } else if (block->kind == BLOCK_FACT) {
        add_left_cell(terminal, &(struct cell){block->name}, indent, NAME_WIDTH,
                      OVERFLOW_TAKES_LINE);
        indent += NAME_WIDTH;
    } else if (block->hangs) {
        indent += STEP;
    }

    if (block->kind == BLOCK_COMMAND)
        fill_lines(terminal, indent, TONE_STRONG, &STRINGS(block->text), "");
    else if (block->text)
        fill_words(terminal, indent, block->tone, block->text);
    else
        fill_lines(terminal, indent, block->tone, &block->items, " · ");
}

static void print_children(const struct rendering *terminal, const struct block *parent,
                           size_t indent);

static void print_block(const struct rendering *terminal, const struct block *block, size_t indent)
{
    switch (block->kind) {
    case BLOCK_GALLERY:
    case BLOCK_CHART:
    case BLOCK_FIGURE:
        break;
    case BLOCK_CHAPTER:
    case BLOCK_STAND_IN:
        print_children(terminal, block, indent);
        break;
    case BLOCK_GROUP:
        print_children(terminal, block, indent + STEP);
        break;
    case BLOCK_SECTION:
        print_heading(terminal, block, indent);
        print_children(terminal, block, indent + STEP);
        break;
    case BLOCK_FOLD:
        if (terminal->verbose || block->is_open)
            print_children(terminal, block, indent);
        else if (block->aside)
            add_paragraph(terminal, indent, block->tone, block->aside);
        break;
    case BLOCK_TABLE:
        print_table(terminal, block, indent);
        break;
    case BLOCK_ADVICE:
        print_advice(terminal, block, indent);
        break;
    case BLOCK_BREAK:
        add_blank_line(terminal);
        break;
    default:
        print_line(terminal, block, indent);
        print_children(terminal, block, indent + (block->kind == BLOCK_ITEM ? 2 * STEP : STEP));
    }
}

static void print_children(const struct rendering *terminal, const struct block *parent,
                           size_t indent)
{
    FOR_EACH_CHILD(block, parent)
    print_block(terminal, block, indent);
}

static void print_document(const struct rendering *terminal, const struct document *document)
{
    if (document->headline)
        add_paragraph(terminal, 0, document->tone, document->headline);
    print_children(terminal, &document->body, 0);
}

const struct printer text_printer = {print_document};
