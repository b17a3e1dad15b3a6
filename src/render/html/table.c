/* A table takes one of three forms on a page: plain, a matrix, or rows that each have a strip of
 * marks and may unfold. */
#include "render/html/html.h"

/* With more columns than this, each cell of a matrix stacks its figures. */
enum { MOST_WIDE_COLUMNS = 4 };

static void print_plain(struct text *out, const struct block *block)
{
    const struct columns *columns = &block->table->columns;

    html_write(out, "<div class=\"scroll\"><table><thead><tr>");
    FOR_EACH (const struct column, column, columns)
        html_write(out, "<th class=\"%s\">%s</th>", column->is_left ? "left" : "", column->heading);
    html_write(out, "</tr></thead>\n");

    FOR_EACH_CHILD(row, block)
    {
        html_write(out, "<tr>");
        for (size_t i = 0; i < at_most(row->cells.count, columns->count); i++) {
            html_write(out, "<td class=\"%s %s depth%zu\">",
                       columns->items[i].is_left ? "left" : "", html_tone(row->cells.items[i].tone),
                       i == 0 ? row->depth : 0);
            html_cell(out, &row->cells.items[i]);
            html_write(out, "</td>");
        }

        if (row->text && row->cells.count == 0)
            html_write(out, "<th class=\"left\">%s</th>", block_heading(row));
        else if (row->text)
            html_write(out, "<td class=\"left dim\">%s</td>", row->text);
        html_write(out, "</tr>\n");
    }
    html_write(out, "</table></div>");
}

/* All of a row's figures in one cell. A minor one shows on hover. */
static void add_matrix_cell(struct text *out, const struct columns *columns,
                            const struct block *row)
{
    const size_t count = at_most(row->cells.count, columns->count);

    html_write(out, "<td title=\"");
    for (size_t i = 1; i < count; i++)
        if (columns->items[i].is_minor)
            html_write(out, "%s: %s", columns->items[i].heading, row->cells.items[i].text);

    html_write(out, "\"><div>");
    for (size_t i = 1; i < count; i++) {
        const struct column *column = &columns->items[i];
        if (!column->is_minor)
            html_write(out, "<span class=\"%s\">%s%s%s</span>", html_tone(row->cells.items[i].tone),
                       column->is_labelled ? column->heading : "", column->is_labelled ? " " : "",
                       row->cells.items[i].text);
    }
    html_write(out, "</div></td>");
}

/* Each heading becomes a row, and the rows under it become that row's cells. */
static void print_matrix(struct text *out, const struct block *block)
{
    const struct block *names = block->first->next;
    size_t count = 0;
    for (const struct block *row = names; row && row->kind == BLOCK_ROW; row = row->next)
        count++;

    html_write(out, "<div class=\"scroll\"><table class=\"matrix %s\"><thead><tr><td></td>",
               count > MOST_WIDE_COLUMNS ? "stacked" : "");
    for (const struct block *row = names; row && row->kind == BLOCK_ROW; row = row->next) {
        html_write(out, "<th>");
        html_cell(out, &row->cells.items[0]);
        html_write(out, "</th>");
    }
    html_write(out, "</tr></thead>\n");

    FOR_EACH_CHILD(row, block)
    {
        if (row->kind == BLOCK_ROW)
            add_matrix_cell(out, &block->table->columns, row);
        else
            html_write(out, "<tr><th><b>%s</b><small>%s</small></th>", row->text, row->aside);

        if (!row->next || row->next->kind != BLOCK_ROW)
            html_write(out, "</tr>\n");
    }
    html_write(out, "</table></div>");
}

static void add_row_cells(struct text *out, const struct columns *columns, const struct block *row)
{
    for (size_t i = 0; i < at_most(row->cells.count, columns->count); i++) {
        const struct cell *cell = &row->cells.items[i];

        if (columns->items[i].is_code)
            html_write(out, "<code>%s</code>", cell->text);
        else if (i == 0)
            html_write(out, "<div class=\"depth%zu\">%s</div>", row->depth, cell->text);
        else if (columns->items[i].is_main)
            html_write(out, "<b>%s</b>", cell->text);
        else if (!columns->items[i].is_minor)
            html_write(out, "<span class=\"%s\">%s</span>", html_tone(cell->tone), cell->text);
    }
}

static void add_row(struct text *out, const struct table *table, const struct block *row,
                    children_printer *print_children)
{
    html_write(out, "<%s class=\"row %s\"", row->first ? "details" : "div",
               html_colour(row->colour));
    if (row->anchor)
        html_write(out, " id=\"%s\"", row->anchor);
    text_add(out, row->first ? "><summary>" : ">");

    add_row_cells(out, &table->columns, row);
    if (row->marks.count > 0)
        html_strip(out, &table->scale, &row->marks);

    if (row->first) {
        html_write(out, "</summary>");
        print_children(out, row);
    }
    if (row->text && *row->text)
        html_write(out, "<p class=\"dim\">%s</p>", row->text);
    html_write(out, "</%s>\n", row->first ? "details" : "div");
}

/* Each row is a grid of its own, so the table tells them all how wide their columns are. */
static void print_rows(struct text *out, const struct block *block,
                       children_printer *print_children)
{
    const struct columns *columns = &block->table->columns;

    html_write(out, "<div class=\"rows\" style=\"--columns:");
    for (size_t i = 1; i < columns->count; i++)
        if (!columns->items[i].is_minor)
            html_write(out, " %zuch", table_measure(block, i));

    html_write(out, "\"><div class=\"row head\"><div>%s</div>", columns->items[0].heading);
    for (size_t i = 1; i < columns->count; i++)
        if (!columns->items[i].is_minor)
            html_write(out, "<span>%s</span>", columns->items[i].heading);
    html_axis(out, &block->table->scale);
    html_write(out, "</div>\n");

    FOR_EACH_CHILD(row, block)
    add_row(out, block->table, row, print_children);
    html_write(out, "</div>");
}

void html_table(struct text *out, const struct block *block, children_printer *print_children)
{
    bool has_strips = false;
    FOR_EACH_CHILD(row, block)
    has_strips |= row->marks.count > 0 || row->first || row->anchor;

    if (block->text)
        html_write(out, "<h4>%s</h4>", block->text);

    if (has_strips)
        print_rows(out, block, print_children);
    else if (block->table->is_matrix && block->first)
        print_matrix(out, block);
    else
        print_plain(out, block);
}
