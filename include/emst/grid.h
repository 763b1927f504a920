/* The Elias grid and the sliced spiral search of Qiao and Creput, for your own algorithms.
 *
 * A grid partitions points of 1 to 3 dimensions into congruent cells. Give it a label for each
 * point, and it finds the closest outgoing point of a point, or of every component. A component is
 * simply the points that share a label: it need not be connected, nor come from Boruvka's rounds.
 * Duplicate points stay apart and may have different labels.
 *
 * Lengths and ties follow the contract of <emst/emst.h>, and every answer is exact. Grids live on
 * the CPU. Calls that take a const grid may run at once on any number of threads; a call that takes
 * a mutable one must run alone. */
#ifndef EMST_GRID_H
#define EMST_GRID_H

#include <emst/emst.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In an answer, stands for no point. */
#define EMST_NO_ROW UINT32_MAX

typedef struct emst_grid emst_grid;

/* Partitions `count` rows of `dimensions` coordinates, which are copied. Each point starts with its
 * own row as its label.
 *
 * There are at most count / points_per_cell cells, or one. `points_per_cell` is at least 0.01, or
 * 0 for the cells that emst_tree would use. Of `options`, which may be NULL, `threads`, `progress`
 * and `context` apply.
 *
 * Errors: those of emst_tree for bad points, EMST_ERROR_ARGUMENT for no points, and
 * EMST_ERROR_UNSUPPORTED past 3 dimensions. On failure *grid is NULL.
 *
 * Cost: about O(count) time, and 100 bytes a point. */
EMST_API emst_status emst_grid_create(const double *points, size_t count, size_t dimensions,
                                      double points_per_cell, const emst_options *options,
                                      emst_grid **grid, emst_error *error);

/* Accepts NULL. */
EMST_API void emst_grid_destroy(emst_grid *grid);

/* ---- Cells ---- */

/* The cell at (x, y, z) has the number x + cells_along[0] * (y + cells_along[1] * z), and its low
 * corner at origin + (x, y, z) * cell_width. Rounding may put a point that is within 2^-20 widths
 * of a wall on its other side. */
typedef struct emst_grid_info {
    size_t size;
    size_t points, dimensions;
    size_t cells, fullest_cell_points;
    size_t cells_along[3]; /* 1 past the last dimension */
    double origin[3];      /* the low corner of the bounding box */
    double cell_width;
} emst_grid_info;
#define EMST_GRID_INFO_INIT EMST_SIZED_INIT(emst_grid_info)

/* O(1). */
EMST_API emst_status emst_grid_describe(const emst_grid *grid, emst_grid_info *info,
                                        emst_error *error);

/* The cell of any finite position; outside the grid, the nearest cell. O(1). */
EMST_API emst_status emst_grid_cell_at(const emst_grid *grid, const double *position, size_t *cell,
                                       emst_error *error);

/* Points `*rows` at the `*count` rows in a cell, in rising order, which last as long as the grid.
 * A cell may hold any number. O(1). */
EMST_API emst_status emst_grid_cell_rows(const emst_grid *grid, size_t cell, const uint32_t **rows,
                                         size_t *count, emst_error *error);

/* ---- Searches ---- */

/* Copies a label for each row. Labels are below the number of points, and need not be consecutive
 * or related to earlier ones. A failure changes nothing. O(count). */
EMST_API emst_status emst_grid_set_labels(emst_grid *grid, const uint32_t *labels,
                                          emst_error *error);

/* `from` is in the component and `to` is not. Without such a pair, both are EMST_NO_ROW and the
 * length is infinite. */
typedef struct emst_outgoing {
    uint32_t from, to;
    double length;
} emst_outgoing;

/* Searches the rings of cells around the point in `row`. `cells_visited` may be NULL.
 *
 * EMST_METHOD_SPIRAL finds the nearest point with another label; of several, the lowest row. It
 * visits every cell within that distance.
 *
 * EMST_METHOD_SLICED gives up on each direction once it meets the point's own label there, so it
 * visits O(1) cells where points surround the query evenly. It finds the same point whenever that
 * makes the first outgoing edge of the whole component. Otherwise it may find a farther point of
 * another label, or none. So the first of a component's answers is the same by either method.
 *
 * Errors: EMST_ERROR_ARGUMENT for a row out of range or another method; EMST_ERROR_RANGE as for
 * emst_tree, if the edge that was found is too short or too long. */
EMST_API emst_status emst_grid_point_outgoing(const emst_grid *grid, size_t row, emst_method method,
                                              emst_outgoing *outgoing, uint64_t *cells_visited,
                                              emst_error *error);

/* Writes to outgoing[label], for each label below `label_count`, that component's first outgoing
 * edge in the contract's order. This is the search and the reduction of one Boruvka round.
 *
 * `options` may be NULL. Its `method` is EMST_METHOD_SLICED, which AUTO means here, or
 * EMST_METHOD_SPIRAL. `threads`, `allow_slow`, `progress`, `context` and `statistics`, which gets
 * one round, apply as in emst_tree.
 *
 * Errors: EMST_ERROR_ARGUMENT for another method; EMST_ERROR_RANGE, EMST_ERROR_TOO_SLOW and
 * EMST_CANCELLED as for emst_tree. The grid stays usable after any of them.
 *
 * Cost: O(count) for the sliced search on evenly spread points, whatever the labels. */
EMST_API emst_status emst_grid_components_outgoing(emst_grid *grid, const emst_options *options,
                                                   emst_outgoing *outgoing, size_t label_count,
                                                   emst_error *error);

#ifdef __cplusplus
}
#endif
#endif
