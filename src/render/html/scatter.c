#include "render/html/scatter.h"

enum { UNTHINNED = 0, FINEST_COLUMNS = 256, FINEST_ROWS = 64 };

/* A grid over the chart, of which each cell keeps its first sample. A pass uses it up. */
struct grid {
    const struct plot *plot;
    size_t columns;
    size_t rows;
    struct extent extremes;          /* Each becomes NaN once it has its dot. */
    size_t last_column[FINEST_ROWS]; /* Of the latest dot in each row, counted from 1. */
};

static bool grid_keeps(struct grid *grid, double x, double value)
{
    if (grid->columns == UNTHINNED)
        return true;

    /* Each row's cells are shifted, so that the dots do not line up in stripes. */
    const size_t row = scale_cell(&grid->plot->y, value, grid->rows);
    const double shift = (double)(row * 5 % 8) / 8;
    const size_t column = 1 + (size_t)(x / grid->plot->x.high * (double)grid->columns + shift);

    if (value == grid->extremes.low)
        grid->extremes.low = NAN;
    else if (value == grid->extremes.high)
        grid->extremes.high = NAN;
    else if (grid->last_column[row] == column)
        return false;

    grid->last_column[row] = column;
    return true;
}

/* Where a path has got to. Moves are relative, which takes fewer digits. */
struct pen {
    int x;
    int y;
};

static void draw_dot(const struct plot *plot, struct pen *pen, double x, double value)
{
    const struct pen dot = {plot_x(&plot->x, x), plot_y(plot, value)};

    page_write(plot->page, "m%d %dh0", dot.x - pen->x, dot.y - pen->y);
    *pen = dot;
}

/* Counts the dots until they are too many. Given a pen, it draws them too. */
static size_t thin(const struct scatter *scatter, struct grid grid, struct pen *pen)
{
    size_t dots = 0;

    for (size_t process = 0; process < scatter->samples->count; process++) {
        const struct numbers *samples = &scatter->samples->items[process];

        for (size_t i = 0; i < samples->count && dots <= scatter->most_dots; i++) {
            const double x = (double)process + ((double)i + 0.5) / (double)samples->count;

            if (!isnan(samples->items[i]) && grid_keeps(&grid, x, samples->items[i])) {
                dots++;
                if (pen)
                    draw_dot(grid.plot, pen, x, samples->items[i]);
            }
        }
    }
    return dots;
}

/* Even the coarsest grid gives fewer dots than a small chart may have. */
static void fit_grid(const struct scatter *scatter, struct grid *grid)
{
    const bool is_small = scatter->most_dots < FINEST_COLUMNS;
    grid->columns = is_small ? scatter->most_dots : FINEST_COLUMNS;
    grid->rows = is_small ? FINEST_ROWS / 4 : FINEST_ROWS;

    while (grid->columns > 1 && thin(scatter, *grid, NULL) > scatter->most_dots)
        grid->columns = grid->columns * 2 / 3;
}

void scatter_draw(const struct plot *plot, const struct scatter *scatter)
{
    struct grid grid = {.plot = plot, .columns = UNTHINNED, .extremes = scatter->extremes};
    if (scatter->count > scatter->most_dots)
        fit_grid(scatter, &grid);

    plot_path(plot, "dots");
    page_write(plot->page, "M0 0");
    thin(scatter, grid, &(struct pen){0, 0});
}
