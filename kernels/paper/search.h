/* The search step of a round, which leaves each point with a candidate or with none.
 *
 * The invariant: if a component's first outgoing edge leaves from p, it is p's candidate when the
 * search ends. Other candidates are outgoing edges too, though with slices not always the nearest.
 *
 * The search runs in passes, each allowed twice the rings of the one before, so that no launch is
 * long. In the first pass a point searches on its own, as in the paper. After that a sliced search
 * pauses at its component's bound: an empty slice, along a hull or a void, costs no more than the
 * edge that the component will take. */
#ifndef EMST_PAPER_SEARCH_H
#define EMST_PAPER_SEARCH_H

#include "paper/spiral.h"

enum { EMST_FIRST_RING_LIMIT = 2 };

EMST_SHARED_HOT void emst_step_reset_search(const emst_paper *s, uint32_t point,
                                            emst_tally *tally) {
    (void)tally;
    emst_search_memory fresh = {0, 0};
    s->target[point] = s->winner[point] = EMST_NONE;
    s->squared[point] = INFINITY;
    s->next_ring[point] = 0;
    s->memory[point] = fresh;
    s->searched_in[point] = 0;
    s->bound[point] = emst_double_bits(INFINITY);
}

/* The last answer stands for as long as it is outgoing. */
EMST_SHARED_HOT void emst_renew_candidate(const emst_paper *s, uint32_t point) {
    uint32_t target = s->target[point], label = s->label[point];
    if (target == EMST_NONE)
        return;
    if (s->label[target] != label) {
        emst_lower_word(&s->bound[label], emst_double_bits(s->squared[point]));
        return;
    }
    s->target[point] = EMST_NONE;
    s->squared[point] = INFINITY;
    s->next_ring[point] = s->memory[point].resume_ring;
}

EMST_SHARED_HOT void emst_keep_walk(const emst_paper *s, uint32_t point, const emst_walk *walk,
                                    int32_t next_ring, uint32_t dimensions) {
    /* With every slice closed the point retires: it has no further edge in the tree. */
    bool retires = emst_is_every_slice(walk->memory.closed_slices, dimensions);
    s->target[point] = retires ? EMST_NONE : walk->target;
    s->squared[point] = retires ? INFINITY : emst_bits_double(walk->squared_bits);
    s->next_ring[point] = next_ring;
    s->memory[point] = walk->memory;
    if (!retires)
        emst_lower_word(&s->bound[walk->label], walk->squared_bits);
}

/* Finds the points that need another pass. */
EMST_SHARED_HOT void emst_search(const emst_paper *s, uint32_t point, emst_tally *tally,
                                 uint32_t dimensions, bool sliced) {
    bool is_first_pass = s->ring_limit == EMST_FIRST_RING_LIMIT;
    if (is_first_pass)
        emst_renew_candidate(s, point);
    int32_t ring = s->next_ring[point];
    if (ring == EMST_SETTLED || (s->round == 1 && s->has_twins[point]))
        return;
    uint64_t *bound = sliced && !is_first_pass ? &s->bound[s->label[point]] : NULL;
    if (bound && emst_double_bits(emst_ring_gap(&s->cells, 0, ring)) > EMST_READ(bound))
        return;
    if (ring > s->ring_limit) {
        tally->found++;
        return;
    }
    emst_walk walk = emst_start_walk(s, point, s->memory[point], dimensions);
    ring = emst_walk_rings(s, &walk, s->ring_limit, bound, dimensions, sliced);
    emst_keep_walk(s, point, &walk, ring, dimensions);
    tally->searches += s->searched_in[point] != s->round;
    s->searched_in[point] = (uint8_t)s->round;
    tally->walks++;
    tally->cells += walk.cells;
    tally->distances += walk.distances;
    tally->found += ring != EMST_SETTLED && ring > s->ring_limit;
}

#define EMST_DEFINE_SEARCH(name, dimensions, sliced)                                               \
    EMST_SHARED_HOT void name(const emst_paper *s, uint32_t point, emst_tally *tally) {            \
        emst_search(s, point, tally, dimensions, sliced);                                          \
    }
EMST_DEFINE_SEARCH(emst_step_spiral_1d, 1, false)
EMST_DEFINE_SEARCH(emst_step_spiral_2d, 2, false)
EMST_DEFINE_SEARCH(emst_step_spiral_3d, 3, false)
EMST_DEFINE_SEARCH(emst_step_sliced_1d, 1, true)
EMST_DEFINE_SEARCH(emst_step_sliced_2d, 2, true)
EMST_DEFINE_SEARCH(emst_step_sliced_3d, 3, true)

#endif
