/* One point's walk through the rings of cells around it: Bentley's spiral search and, with `sliced`
 * set, Qiao and Creput's. `dimensions` and `sliced` are constants where these bodies are inlined.
 */
#ifndef EMST_PAPER_SPIRAL_H
#define EMST_PAPER_SPIRAL_H

#include "paper/slices.h"
#include "paper/state.h"

/* A fuller cell is searched before its first ring is, as it will often do alone. */
enum { EMST_CROWDED_CELL = 12 };

typedef struct emst_walk {
    double at[EMST_CELL_AXES];
    emst_place place;
    uint32_t label;
    uint32_t target; /* the nearest point seen of another component, or EMST_NONE */
    uint64_t squared_bits;
    emst_search_memory memory;
    uint32_t finished_slices; /* need no further ring now, though perhaps in a later round */
    uint64_t cells, distances;
} emst_walk;

/* For each slice, the least squared length seen to a witness and to another component. It is the
 * only part of a walk that is indexed by data, so the rest can stay in registers. */
typedef struct emst_slice_table {
    double nearest[EMST_MOST_SLICES][2];
} emst_slice_table;
enum { EMST_OWN = 0, EMST_FOREIGN = 1 };

/* Offsets from the walk's cell, both ends included. */
typedef struct emst_cell_box {
    int32_t from[EMST_CELL_AXES], to[EMST_CELL_AXES];
} emst_cell_box;

/* Written on bit patterns, so that only a tie takes a branch. */
EMST_SHARED_HOT void emst_visit_points(const emst_paper *s, emst_walk *walk,
                                       emst_slice_table *table, uint32_t begin, uint32_t end,
                                       uint32_t dimensions, bool sliced) {
    const double least_witness = emst_least_witness(&s->cells);
    uint64_t best = walk->squared_bits;
    uint32_t target = walk->target;
    for (uint32_t other = begin; other < end; other++) {
        const double *there = s->coordinates + (size_t)other * dimensions;
        double squared = emst_squared_length(there, walk->at, dimensions);
        uint32_t foreign = s->label[other] != walk->label;
        uint64_t bits = emst_double_bits(squared) | ((uint64_t)foreign - 1);
        /* With one end shared, the edge order is that of the other ends' rows. */
        if (bits == best && s->row[other] < s->row[target])
            target = other;
        target = bits < best ? other : target;
        best = EMST_MIN(best, bits);
        if (sliced) {
            double offset[EMST_CELL_AXES];
            for (uint32_t axis = 0; axis < dimensions; axis++)
                offset[axis] = there[axis] - walk->at[axis];
            double *nearest = &table->nearest[emst_slice_of(offset, dimensions)][foreign];
            if (squared >= least_witness || foreign)
                *nearest = *nearest < squared ? *nearest : squared;
        }
    }
    walk->squared_bits = best;
    walk->target = target;
    walk->distances += end - begin;
}

/* The cells of one line along the first axis are adjacent, and so are their points. */
EMST_SHARED_HOT void emst_visit_box(const emst_paper *s, emst_walk *walk, emst_slice_table *table,
                                    emst_cell_box box, uint32_t dimensions, bool sliced) {
    int32_t from[EMST_CELL_AXES] = {0, 0, 0}, to[EMST_CELL_AXES] = {0, 0, 0};
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        from[axis] = EMST_MAX(walk->place.cell[axis] + box.from[axis], 0);
        to[axis] = EMST_MIN(walk->place.cell[axis] + box.to[axis], s->cells.along[axis] - 1);
        if (from[axis] > to[axis])
            return;
    }
    uint32_t length = (uint32_t)(to[0] - from[0]) + 1;
    for (int32_t z = from[2]; z <= to[2]; z++)
        for (int32_t y = from[1]; y <= to[1]; y++) {
            const uint32_t *start = s->cell_start + emst_cell_number(&s->cells, from[0], y, z);
            emst_visit_points(s, walk, table, start[0], start[length], dimensions, sliced);
            walk->cells += length;
        }
}

/* One side of a ring. Of two sides that meet, the one on the later axis has the shared cells. */
EMST_SHARED_HOT emst_cell_box emst_ring_side(int32_t ring, uint32_t side_axis, bool below) {
    emst_cell_box box;
    for (uint32_t axis = 0; axis < EMST_CELL_AXES; axis++) {
        int32_t extent = axis > side_axis ? ring - 1 : ring;
        box.from[axis] = axis == side_axis && !below ? extent : -extent;
        box.to[axis] = axis == side_axis && below ? -extent : extent;
    }
    return box;
}

/* The part of one side of a ring that a slice can reach: all of its own corner of the side across
 * its main axis, and the spill on the others. */
EMST_SHARED_HOT emst_cell_box emst_slice_side(int32_t ring, uint32_t side_axis, uint32_t slice,
                                              int32_t spill, uint32_t dimensions) {
    emst_cell_box box;
    for (uint32_t axis = 0; axis < EMST_CELL_AXES; axis++) {
        int32_t least = axis == side_axis ? ring : 0, most = ring;
        if (axis != side_axis && axis == slice >> dimensions)
            least = EMST_MAX(ring - spill, 0), most = ring - 1;
        bool below = slice >> axis & 1;
        box.from[axis] = below ? -most : least;
        box.to[axis] = below ? -least : most;
    }
    return box;
}

/* Neighbouring slices share cells, so with many open the whole ring is the shorter way. */
EMST_SHARED_HOT bool emst_slices_save_cells(uint32_t open, int32_t ring, uint32_t dimensions) {
    double slices = 0, k = ring;
    for (; open; open &= open - 1)
        slices++;
    return dimensions == 1   ? slices < 2
           : dimensions == 2 ? slices * (k + 2) < 8 * k
                             : slices * (k + 1) * (k + 3) < 24 * k * k;
}

EMST_SHARED_HOT void emst_visit_ring(const emst_paper *s, emst_walk *walk, emst_slice_table *table,
                                     int32_t ring, uint32_t dimensions, bool sliced) {
    uint32_t slices = emst_slice_count(dimensions);
    uint32_t open = ~walk->finished_slices & ((1U << slices) - 1);
    if (sliced && emst_slices_save_cells(open, ring, dimensions)) {
        int32_t spill = emst_slice_spill(&walk->place);
        for (; open; open &= open - 1)
            for (uint32_t axis = 0; axis < dimensions; axis++)
                emst_visit_box(
                    s, walk, table,
                    emst_slice_side(ring, axis, emst_lowest_bit(open), spill, dimensions),
                    dimensions, sliced);
        return;
    }
    for (uint32_t side = 0; side < 2 * dimensions; side++)
        emst_visit_box(s, walk, table, emst_ring_side(ring, side / 2, side % 2), dimensions,
                       sliced);
}

/* Visits the walk's own cell, usually with ring 1, and returns the next ring. */
EMST_SHARED_HOT int32_t emst_visit_centre(const emst_paper *s, emst_walk *walk,
                                          emst_slice_table *table, uint32_t dimensions,
                                          bool sliced) {
    const int32_t *cell = walk->place.cell;
    const uint32_t *start = s->cell_start + emst_cell_number(&s->cells, cell[0], cell[1], cell[2]);
    int32_t k = start[1] - start[0] <= EMST_CROWDED_CELL;
    emst_cell_box box = {{-k, -k, -k}, {k, k, k}};
    emst_visit_box(s, walk, table, box, dimensions, sliced);
    return k + 1;
}

/* Called with all rings before `ring` visited, and `gap` the distance to it. A slice is finished
 * once that lies beyond its witness's reach, or outside the grid. It is closed for good unless
 * another component lies within that reach. Returns whether a witness is still waiting. */
EMST_SHARED_HOT bool emst_review_slices(const emst_paper *s, emst_walk *walk,
                                        const emst_slice_table *table, int32_t ring, double gap,
                                        uint32_t dimensions) {
    uint32_t passed = 0, witnessed = 0, contested = 0;
    for (uint32_t slice = 0; slice < emst_slice_count(dimensions); slice++) {
        double reach = table->nearest[slice][EMST_OWN] * EMST_WITNESS_REACH;
        passed |= (uint32_t)(reach < gap) << slice;
        witnessed |= (uint32_t)(reach < EMST_NO_WITNESS) << slice;
        contested |= (uint32_t)(table->nearest[slice][EMST_FOREIGN] <= reach) << slice;
    }
    walk->finished_slices |=
        passed | emst_slices_outside(&s->cells, &walk->place, ring, dimensions);
    walk->memory.closed_slices |= walk->finished_slices & ~contested;
    return witnessed & ~walk->finished_slices;
}

EMST_SHARED_HOT bool emst_is_every_slice(uint32_t slices, uint32_t dimensions) {
    return (~slices & ((1U << emst_slice_count(dimensions)) - 1)) == 0;
}

EMST_SHARED_HOT emst_walk emst_start_walk(const emst_paper *s, uint32_t point,
                                          emst_search_memory memory, uint32_t dimensions) {
    emst_walk walk;
    for (uint32_t axis = 0; axis < EMST_CELL_AXES; axis++)
        walk.at[axis] = axis < dimensions ? s->coordinates[(size_t)point * dimensions + axis] : 0;
    walk.place = emst_place_of(&s->cells, walk.at, dimensions);
    walk.label = s->label[point];
    walk.target = EMST_NONE;
    walk.squared_bits = emst_double_bits(INFINITY);
    walk.memory = memory;
    walk.finished_slices = memory.closed_slices;
    walk.cells = walk.distances = 0;
    return walk;
}

/* Walks from the resume ring up to `ring_limit`, and returns the first ring that it did not visit,
 * or EMST_SETTLED. Only a ring strictly farther than the best point ends the search, so no tie is
 * missed. If `bound` is given, the walk also pauses before a ring strictly beyond it. */
EMST_SHARED_HOT int32_t emst_walk_rings(const emst_paper *s, emst_walk *walk, int32_t ring_limit,
                                        uint64_t *bound, uint32_t dimensions, bool sliced) {
    emst_slice_table table;
    for (uint32_t slice = 0; sliced && slice < emst_slice_count(dimensions); slice++) {
        table.nearest[slice][EMST_OWN] = EMST_NO_WITNESS;
        table.nearest[slice][EMST_FOREIGN] = INFINITY;
    }
    for (int32_t ring = walk->memory.resume_ring;;) {
        if (ring == 0)
            ring = emst_visit_centre(s, walk, &table, dimensions, sliced);
        else
            emst_visit_ring(s, walk, &table, ring++, dimensions, sliced);
        double gap = emst_ring_gap(&s->cells, walk->place.margin, ring);
        bool witness_waits = sliced && emst_review_slices(s, walk, &table, ring, gap, dimensions);
        /* The table is not kept, so a later walk must pass a waiting witness again. */
        if (walk->target == EMST_NONE && !witness_waits)
            walk->memory.resume_ring = ring;
        if (emst_double_bits(gap) > walk->squared_bits || ring > walk->place.last_ring ||
            (sliced && emst_is_every_slice(walk->finished_slices, dimensions)))
            return EMST_SETTLED;
        if (ring > ring_limit || (bound && emst_double_bits(gap) > EMST_READ(bound)))
            return ring;
    }
}

#endif
