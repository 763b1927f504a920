/* Nearest neighbours of a leaf's points, in float32: see adaptive/neighbours.h.
 *
 * The leaf's points sit in the lanes of a few groups, and candidates are broadcast. A key is a
 * float squared distance, compared as an integer, with the candidate's slot in its low bits. Each
 * lane keeps its least keys in order, by a min/max network. */
#include "adaptive/neighbours.h"

#include "shared/filter.h"
#include "vector/simd.h"

enum {
    SLOT_MASK = EMST_CANDIDATE_SLOTS - 1,
    MAX_GROUPS = EMST_MAX_LEAF_SIZE / LANES,
    /* Candidates measured together, which gives the axis loop independent sums. */
    BATCH = 4,
    LEVELS_BETWEEN_ENCLOSURE_TESTS = 8
};

_Static_assert(EMST_CANDIDATE_SLOTS <= 1 << 11, "the filter allows a key to lose 11 bits");
_Static_assert(EMST_MAX_LEAF_SIZE *(EMST_MAX_NEIGHBOURS + 2) + EMST_VECTOR_BLOCK <=
                   EMST_CANDIDATE_SLOTS,
               "the kept neighbours and one more leaf fit in the slots");

typedef struct group {
    ints key[EMST_MAX_NEIGHBOURS];
    ints limit; /* the last key without its slot; 0 in an empty lane */
    floats offset[EMST_MAX_TREE_DIMENSIONS];
} group;

typedef struct query {
    _Alignas(VECTOR_BYTES) group groups[MAX_GROUPS];
    emst_neighbour_search *search;
    const emst_index *index;
    const double *box; /* its low corner is the filter's origin */
    double scale, squared_unit;
    double squared_radius; /* the greatest limit, in the points' units */
    uint32_t begin, size, group_count, used_slots;
} query;

VECTOR_INLINE float *slot_offsets(const query *self, uint32_t axis) {
    return self->search->offsets + (size_t)axis * EMST_OFFSETS_STRIDE;
}

/* Renumbers the candidates that some lane still keeps, which frees all other slots. */
__attribute__((noinline)) static void recycle_slots(query *self) {
    uint32_t kept[EMST_MAX_LEAF_SIZE * EMST_MAX_NEIGHBOURS], count = 0;
    for (uint32_t point = 0; point < self->size; point++)
        for (uint32_t rank = 0; rank < self->search->neighbours; rank++) {
            ints *key = &self->groups[point / LANES].key[rank];
            kept[count] = self->search->slot_point[(*key)[point % LANES] & SLOT_MASK];
            (*key)[point % LANES] = ((*key)[point % LANES] & ~SLOT_MASK) | (int32_t)count++;
        }
    for (uint32_t slot = 0; slot < count; slot++) {
        self->search->slot_point[slot] = kept[slot];
        for (uint32_t axis = 0; axis < self->index->dimensions; axis++)
            slot_offsets(self, axis)[slot] = emst_filter_offset(
                emst_index_axis(self->index, axis)[kept[slot]], self->box[axis], self->scale);
    }
    self->used_slots = count;
}

/* Gives slots to a leaf's points and returns the first. Infinity pads the last batch. */
VECTOR_INLINE uint32_t load_candidates(query *self, uint32_t begin, uint32_t size,
                                       uint32_t dimensions) {
    if (self->used_slots + size + EMST_VECTOR_BLOCK > EMST_CANDIDATE_SLOTS)
        recycle_slots(self);
    uint32_t first = self->used_slots;
    self->used_slots += size;
    for (uint32_t block = 0; block < size; block += EMST_VECTOR_BLOCK) {
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            const double *from = emst_index_axis(self->index, axis) + begin + block;
            float *to = slot_offsets(self, axis) + first + block;
            double origin = self->box[axis], scale = self->scale;
            for (uint32_t i = 0; i < EMST_VECTOR_BLOCK; i += DOUBLE_LANES)
                *(half_floats *)(to + i) = __builtin_convertvector(
                    (*(const doubles *)(from + i) - origin) * scale, half_floats);
        }
        for (uint32_t i = block; i < block + EMST_VECTOR_BLOCK; i += LANES)
            *(ints *)(self->search->slot_point + first + i) = lane_numbers() + (int32_t)(begin + i);
    }
    for (uint32_t i = 0; i < BATCH; i++)
        slot_offsets(self, 0)[first + size + i] = INFINITY;
    return first;
}

VECTOR_INLINE void insert_keys_among(group *lanes, const ints *keys, uint32_t count,
                                     uint32_t neighbours) {
    ints kept[EMST_MAX_NEIGHBOURS];
#pragma GCC unroll 32
    for (uint32_t rank = 0; rank < neighbours; rank++)
        kept[rank] = lanes->key[rank];
    for (uint32_t i = 0; i < count; i++) {
#pragma GCC unroll 32
        for (uint32_t rank = neighbours - 1; rank > 0; rank--)
            kept[rank] = min_ints(kept[rank], max_ints(kept[rank - 1], keys[i]));
        kept[0] = min_ints(kept[0], keys[i]);
    }
#pragma GCC unroll 32
    for (uint32_t rank = 0; rank < neighbours; rank++)
        lanes->key[rank] = kept[rank];
    lanes->limit = kept[neighbours - 1] & ~SLOT_MASK;
}

/* A constant length keeps the network in registers. */
static void insert_keys(group *lanes, const ints *keys, uint32_t count, uint32_t neighbours) {
    switch (neighbours) {
#define CASE(length)                                                                               \
    case length:                                                                                   \
        insert_keys_among(lanes, keys, count, length);                                             \
        break;
        EMST_FOR_EACH_NEIGHBOUR_COUNT(CASE)
#undef CASE
    default:
        break;
    }
}

/* `own_slot` is the slot of the group's first point if the candidates are its own leaf. */
VECTOR_INLINE void scan_candidates(query *self, group *lanes, uint32_t first, uint32_t size,
                                   bool own_leaf, uint32_t own_slot, uint32_t dimensions) {
    ints keys[EMST_MAX_LEAF_SIZE + BATCH], limit = lanes->limit, slot = all_ints((int32_t)first);
    const float *offsets = slot_offsets(self, 0) + first;
    uint32_t count = 0;
    for (const float *end = offsets + size; offsets < end; offsets += BATCH) {
        floats sum[BATCH];
        for (int i = 0; i < BATCH; i++) {
            floats step = lanes->offset[0] - offsets[i];
            sum[i] = step * step;
        }
        for (uint32_t axis = 1; axis < dimensions; axis++)
            for (int i = 0; i < BATCH; i++) {
                floats step = lanes->offset[axis] - (offsets + axis * EMST_OFFSETS_STRIDE)[i];
                sum[i] = multiply_add(step, step, sum[i]);
            }
        /* Keeping a key without a branch is cheaper than guessing which ones matter. */
        for (int i = 0; i < BATCH; i++, slot += 1) {
            ints key = ((ints)sum[i] & ~SLOT_MASK) | slot;
            if (own_leaf)
                key |= (slot == lane_numbers() + (int32_t)own_slot) & INT32_MAX;
            keys[count] = key;
            count += lanes_below(key, limit) != 0;
        }
    }
    insert_keys(lanes, keys, count, self->search->neighbours);
    self->search->distances += (uint64_t)size * LANES;
}

VECTOR_INLINE void update_radius(query *self) {
    ints limit = self->groups[0].limit;
    for (uint32_t i = 1; i < self->group_count; i++)
        limit = max_ints(limit, self->groups[i].limit);
    floats greatest = (floats)all_ints(greatest_lane(limit));
    self->squared_radius = greatest[0] * self->squared_unit;
}

/* Bit i is set if group i has a lane that a point in `box` might improve. Every step is monotonic,
 * so the gap is never above the float distance to such a point. */
VECTOR_INLINE uint32_t groups_reaching(const query *self, const double *box, uint32_t dimensions) {
    float low[EMST_MAX_TREE_DIMENSIONS], high[EMST_MAX_TREE_DIMENSIONS];
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        low[axis] = emst_filter_offset(box[axis], self->box[axis], self->scale);
        high[axis] = emst_filter_offset(box[dimensions + axis], self->box[axis], self->scale);
    }
    uint32_t reaching = 0;
    for (uint32_t i = 0; i < self->group_count; i++) {
        const group *lanes = &self->groups[i];
        floats sum = {0};
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            /* At most one difference is positive, and negative floats are negative integers. */
            ints below = (ints)(low[axis] - lanes->offset[axis]);
            ints above = (ints)(lanes->offset[axis] - high[axis]);
            floats gap = (floats)max_ints(max_ints(below, above), (ints){0});
            sum = multiply_add(gap, gap, sum);
        }
        reaching |= (uint32_t)(lanes_below((ints)sum, lanes->limit) != 0) << i;
    }
    return reaching;
}

VECTOR_INLINE void visit_leaf(query *self, const emst_node *leaf, uint32_t reaching,
                              uint32_t dimensions) {
    uint32_t size = leaf->end - leaf->begin;
    uint32_t first = load_candidates(self, leaf->begin, size, dimensions);
    for (; reaching; reaching &= reaching - 1)
        scan_candidates(self, &self->groups[__builtin_ctz(reaching)], first, size, false, 0,
                        dimensions);
    update_radius(self);
}

VECTOR_INLINE double gap_to(const query *self, uint32_t node, uint32_t dimensions) {
    const double *box = emst_index_box(self->index, node, dimensions);
    return emst_squared_gap(self->box, self->box + dimensions, box, box + dimensions, dimensions);
}

VECTOR_INLINE void visit_subtree(query *self, uint32_t root, uint32_t dimensions) {
    emst_pending_node *stack = self->search->stack;
    uint32_t height = 0;
    stack[height++] = (emst_pending_node){0, root};
    while (height > 0) {
        emst_pending_node next = stack[--height];
        if (next.squared_gap >= self->squared_radius)
            continue;
        const emst_node *node = &self->index->nodes[next.node];
        self->search->nodes_visited++;
        if (!node->children || dimensions > 2) {
            uint32_t reaching = groups_reaching(
                self, emst_index_box(self->index, next.node, dimensions), dimensions);
            if (!reaching)
                continue;
            if (!node->children) {
                visit_leaf(self, node, reaching, dimensions);
                continue;
            }
        }
        height = emst_push_children(
            stack, height, node->children, gap_to(self, node->children, dimensions),
            gap_to(self, node->children + 1, dimensions), self->squared_radius);
    }
}

/* The sum of the sides bounds the distance from the low corner, as the filter requires. */
VECTOR_INLINE double span_of(const double *box, uint32_t dimensions) {
    double span = 0;
    for (uint32_t axis = 0; axis < dimensions; axis++)
        span += box[dimensions + axis] - box[axis];
    return span;
}

VECTOR_INLINE void start_query(query *self, uint32_t leaf, uint32_t dimensions) {
    const emst_node *node = &self->index->nodes[leaf];
    self->box = emst_index_box(self->index, leaf, dimensions);
    self->begin = node->begin;
    self->size = node->end - node->begin;
    self->group_count = (self->size + LANES - 1) / LANES;
    self->used_slots = 0;
    double unit = span_of(self->box, dimensions);
    if (self->size == 1)
        unit = span_of(emst_index_box(self->index, node->parent, dimensions), dimensions);
    unit = EMST_MAX(unit, 0x1p-480);
    self->scale = 1 / unit;
    self->squared_unit = unit * unit;
    load_candidates(self, self->begin, self->size, dimensions);
    for (uint32_t i = 0; i < self->group_count; i++) {
        group *lanes = &self->groups[i];
        ints occupied = lane_numbers() < (int32_t)(self->size - i * LANES);
        for (uint32_t axis = 0; axis < dimensions; axis++)
            lanes->offset[axis] = (floats)(((const ints *)slot_offsets(self, axis))[i] & occupied);
        lanes->limit = (ints)all_floats(EMST_FILTER_FARTHEST) & occupied;
        for (uint32_t rank = 0; rank < self->search->neighbours; rank++)
            lanes->key[rank] = lanes->limit;
        scan_candidates(self, lanes, 0, self->size, true, i * LANES, dimensions);
    }
    update_radius(self);
}

VECTOR_INLINE void visit_ancestors(query *self, uint32_t node, uint32_t dimensions) {
    const emst_index *index = self->index;
    for (uint32_t level = 1; node != EMST_ROOT; level++) {
        if (gap_to(self, emst_sibling(node), dimensions) < self->squared_radius)
            visit_subtree(self, emst_sibling(node), dimensions);
        node = index->nodes[node].parent;
        if (level % LEVELS_BETWEEN_ENCLOSURE_TESTS == 0 &&
            emst_squared_margin(index, node, self->box, self->box + dimensions, dimensions) >=
                self->squared_radius)
            break;
    }
}

VECTOR_INLINE floats gather(const float *values, ints slots) {
    floats gathered = {0};
    for (int lane = 0; lane < LANES; lane++)
        gathered[lane] = values[slots[lane]];
    return gathered;
}

/* Monotonic, so a float that is less stands for a core distance that is less. */
VECTOR_INLINE ints gather_cores(const query *self, const uint32_t *points, ints places) {
    floats cores = {0};
    double squared_scale = self->scale * self->scale;
    for (int lane = 0; lane < LANES; lane++)
        cores[lane] = (float)(self->index->squared_core[points[places[lane]]] * squared_scale);
    return (ints)cores;
}

/* Sets, for each rank, the lanes whose edge may be in the tree. An edge pq is not if some nearer
 * neighbour a makes it the last edge of the triangle paq. */
VECTOR_INLINE void drop_dominated(const query *self, uint32_t group_number, uint32_t *alive,
                                  bool with_cores, uint32_t dimensions) {
    const group *lanes = &self->groups[group_number];
    floats offset[EMST_MAX_DOMINATORS + 1][EMST_MAX_TREE_DIMENSIONS];
    ints core[EMST_MAX_DOMINATORS + 1], own_core = {0};
    if (with_cores) {
        uint32_t own[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++)
            own[lane] = self->begin + EMST_MIN(group_number * LANES + lane, self->size - 1);
        own_core = gather_cores(self, own, lane_numbers());
    }
    uint32_t most = self->search->dominators;
    for (uint32_t rank = 0; rank < self->search->neighbours; rank++) {
        uint32_t here = EMST_MIN(rank, most);
        ints key = lanes->key[rank], slots = key & SLOT_MASK, dominated = {0};
        for (uint32_t axis = 0; axis < dimensions; axis++)
            offset[here][axis] = gather(slot_offsets(self, axis), slots);
        ints below = (ints)EMST_FILTER_SURELY_BELOW((floats)(key & ~SLOT_MASK)), reach = below;
        if (with_cores) {
            core[here] = gather_cores(self, self->search->slot_point, slots);
            reach = max_ints(max_ints(own_core, core[here]), below);
        }
        for (uint32_t nearer = 0; nearer < here; nearer++) {
            floats sum = {0};
            for (uint32_t axis = 0; axis < dimensions; axis++) {
                floats step = offset[here][axis] - offset[nearer][axis];
                sum = multiply_add(step, step, sum);
            }
            ints closer = max_ints((ints)sum, lanes->key[nearer] & ~SLOT_MASK) < below;
            if (with_cores)
                closer &= core[nearer] < reach;
            dominated |= closer;
        }
        alive[rank] &= lanes_below(~dominated, (ints){0});
    }
}

VECTOR_INLINE void report_group(const query *self, uint32_t group_number, uint32_t dimensions) {
    emst_neighbour_search *search = self->search;
    const group *lanes = &self->groups[group_number];
    uint32_t first = group_number * LANES, neighbours = search->neighbours;
    floats lower = (floats)max_ints((ints)EMST_FILTER_LOWER_BOUND((floats)lanes->limit), (ints){0});
    for (uint32_t lane = 0; lane < LANES; lane++)
        search->unlisted_bound[first + lane] = lower[lane] * self->squared_unit;

    uint32_t alive[EMST_MAX_NEIGHBOURS];
    ints occupied = lane_numbers() < (int32_t)(self->size - first);
    ints farthest = (ints)all_floats(EMST_FILTER_FARTHEST) & occupied;
    for (uint32_t rank = 0; rank < neighbours; rank++)
        alive[rank] = lanes_below(lanes->key[rank], farthest);
    if (search->dominators > 0 && self->index->squared_core)
        drop_dominated(self, group_number, alive, true, dimensions);
    else if (search->dominators > 0)
        drop_dominated(self, group_number, alive, false, dimensions);

    /* One loop over 64 bits mispredicts once, where a loop for each rank would each time. */
    emst_pair *pair = search->pairs + search->pair_count;
    for (uint32_t rank = 0; rank < neighbours; rank += 64 / LANES) {
        uint64_t bits = 0;
        for (uint32_t i = 0; i < 64 / LANES && rank + i < neighbours; i++)
            bits |= (uint64_t)alive[rank + i] << (i * LANES);
        const int32_t *keys = (const int32_t *)&lanes->key[rank];
        for (; bits; bits &= bits - 1) {
            uint32_t at = (uint32_t)__builtin_ctzll(bits);
            *pair++ = (emst_pair){self->begin + first + at % LANES,
                                  search->slot_point[keys[at] & SLOT_MASK]};
        }
    }
    search->pair_count = (uint32_t)(pair - search->pairs);
}

VECTOR_INLINE void find_neighbours(emst_neighbour_search *search, uint32_t leaf,
                                   uint32_t dimensions) {
    query self;
    self.search = search;
    self.index = search->index;
    start_query(&self, leaf, dimensions);
    visit_ancestors(&self, leaf, dimensions);
    search->pair_count = 0;
    for (uint32_t i = 0; i < self.group_count; i++)
        report_group(&self, i, dimensions);
}

void EMST_VARIANT(emst_find_neighbours)(emst_neighbour_search *search, uint32_t leaf) {
    EMST_SPECIALISE(search->index->dimensions, find_neighbours, search, leaf);
}
