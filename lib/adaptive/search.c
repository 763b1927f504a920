/* A search pairs a query, which lies in one component, with the rest of the tree, and keeps
 * splitting the wider side of each pair that might hold the component's first exit. Splitting one
 * side only would be quadratic between a tight cluster and a wide curve around it. */
#include "adaptive/search.h"

#include "adaptive/separation.h"

/* A set of a leaf's points, bit i for its i-th. */
typedef uint64_t point_bits;
_Static_assert(EMST_MAX_LEAF_SIZE < 64, "a leaf's points fit in point_bits");

typedef struct walk {
    emst_exit_search *search;
    const emst_index *index;
    uint32_t component;
    emst_exit *exit;
    /* The query: all of a node, or some points of a leaf, and the box around them. */
    uint32_t home;
    point_bits home_points;
    const double *home_box;
    double least; /* at most the weight of all that was passed over or measured */
} walk;

EMST_SHARED_HOT double gap_between(const double *box, const double *other, uint32_t dimensions) {
    return emst_squared_gap(box, box + dimensions, other, other + dimensions, dimensions);
}

EMST_SHARED_HOT double least_core(const walk *self, uint32_t node) {
    return self->index->least_squared_core ? self->index->least_squared_core[node] : 0;
}

EMST_SHARED_HOT bool reaches_outside(const walk *self, uint32_t node, uint32_t component) {
    const emst_components *components = self->search->components;
    uint32_t label = components->node_label[node];
    return label == EMST_MIXED || components->of_fragment[label] != component;
}

EMST_SHARED_HOT bool is_in_reach(walk *self, double weight, double squared_gap) {
    if (emst_may_precede(self->exit, weight, squared_gap))
        return true;
    self->least = EMST_MIN(self->least, weight);
    return false;
}

static point_bits all_points(const emst_node *leaf) {
    return ((point_bits)1 << (leaf->end - leaf->begin)) - 1;
}

static point_bits points_outside(const walk *self, uint32_t leaf, uint32_t component) {
    const emst_components *components = self->search->components;
    const emst_node *node = &self->index->nodes[leaf];
    if (components->node_label[leaf] != EMST_MIXED)
        return all_points(node);
    point_bits outside = 0;
    for (uint32_t point = node->end; point-- > node->begin;)
        outside = 2 * outside + (emst_component_of(components, point) != component);
    return outside;
}

/* Keeps those of a leaf's `points` whose squared distance does not rule them out by itself. */
static point_bits keep_near(walk *self, const emst_node *leaf, point_bits points,
                            const double *squared) {
    self->search->distances += leaf->end - leaf->begin;
    return self->search->kernels.sift(squared, points, emst_exit_weight(self->exit), &self->least);
}

/* Offers the edges from `point` to some of a leaf's, which are in other components. */
static void measure_point(walk *self, uint32_t point, const emst_node *leaf, point_bits others) {
    const emst_index *index = self->index;
    const emst_components *components = self->search->components;
    double coordinates[EMST_MAX_TREE_DIMENSIONS], squared[EMST_MAX_LEAF_SIZE];
    emst_index_point(index, point, coordinates, index->dimensions);
    self->search->kernels.squared_lengths(coordinates, index->coordinates + leaf->begin,
                                          index->stride, index->dimensions, leaf->end - leaf->begin,
                                          squared);
    for (others = keep_near(self, leaf, others, squared); others; others &= others - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(others);
        emst_link link = {squared[i], point, leaf->begin + i};
        double weight = emst_link_weight(index, link);
        self->least = EMST_MIN(self->least, weight);
        if (emst_may_precede(self->exit, weight, link.squared))
            emst_offer_link(components, link, weight, emst_component_of(components, link.a),
                            emst_component_of(components, link.b));
    }
}

/* Those of a leaf's `points` that may be in reach of a box. */
static point_bits points_near(walk *self, const emst_node *leaf, point_bits points,
                              const double *box) {
    const emst_index *index = self->index;
    double gaps[EMST_MAX_LEAF_SIZE];
    self->search->kernels.squared_gaps(box, box + index->dimensions,
                                       index->coordinates + leaf->begin, index->stride,
                                       index->dimensions, leaf->end - leaf->begin, gaps);
    return keep_near(self, leaf, points, gaps);
}

/* One point, from either side of a pair, against the subtree on the other. */
EMST_SHARED_HOT void descend(walk *self, uint32_t point, uint32_t root, uint32_t dimensions) {
    const emst_index *index = self->index;
    uint32_t component = emst_component_of(self->search->components, point), height = 0;
    double box[2 * EMST_MAX_TREE_DIMENSIONS];
    double core = index->squared_core ? index->squared_core[point] : 0;
    emst_index_point(index, point, box, dimensions);
    emst_index_point(index, point, box + dimensions, dimensions);
    emst_pending_node *stack = self->search->nodes;
    stack[height++] = (emst_pending_node){0, root};
    for (; height > 0; self->search->nodes_visited++) {
        uint32_t node = stack[--height].node, children = index->nodes[node].children;
        double gap = stack[height].squared_gap;
        if (!is_in_reach(self, emst_squared_reach(gap, core, least_core(self, node)), gap) ||
            !reaches_outside(self, node, component))
            continue;
        if (!children) {
            measure_point(self, point, &index->nodes[node], points_outside(self, node, component));
            continue;
        }
        const double *first = emst_index_box(index, children, dimensions);
        height = emst_push_children(stack, height, children, gap_between(box, first, dimensions),
                                    gap_between(box, first + 2 * dimensions, dimensions), INFINITY);
    }
}

/* Splits a leaf into its points, against another node. `other_points` are the ones that count if
 * that is a leaf too. */
static void split_leaf(walk *self, uint32_t leaf, point_bits points, uint32_t other,
                       point_bits other_points, const double *other_box) {
    const emst_node *nodes = self->index->nodes;
    for (points = points_near(self, &nodes[leaf], points, other_box); points;
         points &= points - 1) {
        uint32_t point = nodes[leaf].begin + (uint32_t)__builtin_ctzll(points);
        if (nodes[other].children)
            EMST_SPECIALISE(self->index->dimensions, descend, self, point, other);
        else
            measure_point(self, point, &nodes[other], other_points);
    }
}

static void split_wider_leaf(walk *self, emst_pending_pair pair, bool own_is_wider,
                             const double *own_box, const double *other_box) {
    const emst_node *nodes = self->index->nodes;
    point_bits own = 0, other = 0;
    if (!nodes[pair.own].children)
        own = pair.own == self->home ? self->home_points : all_points(&nodes[pair.own]);
    if (!nodes[pair.other].children)
        other = points_outside(self, pair.other, self->component);
    if (own_is_wider)
        split_leaf(self, pair.own, own, pair.other, other, other_box);
    else
        split_leaf(self, pair.other, other, pair.own, own, own_box);
}

EMST_SHARED_HOT bool is_pair_open(walk *self, emst_pending_pair pair) {
    double gap = pair.squared_gap;
    double weight =
        emst_squared_reach(gap, least_core(self, pair.own), least_core(self, pair.other));
    double bound = emst_bound_weight(self->search->components->node_bound[pair.own]);
    return is_in_reach(self, EMST_MAX(weight, bound), gap) &&
           reaches_outside(self, pair.other, self->component);
}

EMST_SHARED_HOT void walk_pairs(walk *self, uint32_t root, uint32_t dimensions) {
    const emst_index *index = self->index;
    emst_pending_pair *stack = self->search->pairs;
    uint32_t height = 0;
    stack[height++] = (emst_pending_pair){
        gap_between(self->home_box, emst_index_box(index, root, dimensions), dimensions),
        self->home, root};
    for (; height > 0; self->search->nodes_visited++) {
        emst_pending_pair pair = stack[--height];
        if (!is_pair_open(self, pair))
            continue;
        const double *own_box =
            pair.own == self->home ? self->home_box : emst_index_box(index, pair.own, dimensions);
        const double *other_box = emst_index_box(index, pair.other, dimensions);
        double own_span = emst_box_span(own_box, dimensions);
        double other_span = emst_box_span(other_box, dimensions);
        if (emst_separation_applies(index, pair.own, pair.other, own_span + other_span,
                                    pair.squared_gap)) {
            double apart = emst_squared_separation(index, self->search->kernels.least_projection,
                                                   pair.own, pair.other);
            if (!is_in_reach(self, apart, apart))
                continue;
        }
        /* Splitting a leaf is dearer than splitting another node, so it must be much the wider. */
        uint32_t own_children = index->nodes[pair.own].children;
        uint32_t other_children = index->nodes[pair.other].children;
        bool own_is_wider =
            own_span * (own_children ? 4 : 1) > other_span * (other_children ? 4 : 1);
        uint32_t children = own_is_wider ? own_children : other_children;
        if (!children) {
            split_wider_leaf(self, pair, own_is_wider, own_box, other_box);
            continue;
        }
        const double *kept = own_is_wider ? other_box : own_box;
        const double *first = emst_index_box(index, children, dimensions);
        double gaps[2] = {gap_between(kept, first, dimensions),
                          gap_between(kept, first + 2 * dimensions, dimensions)};
        for (uint32_t i = 0, side = gaps[0] <= gaps[1]; i < 2; i++, side ^= 1)
            stack[height++] = own_is_wider
                                  ? (emst_pending_pair){gaps[side], children + side, pair.other}
                                  : (emst_pending_pair){gaps[side], pair.own, children + side};
    }
}

EMST_SHARED_HOT void walk_outward(walk *self, uint32_t dimensions) {
    const double *box = self->home_box;
    for (uint32_t node = self->home; node != EMST_ROOT; node = self->index->nodes[node].parent) {
        if (!reaches_outside(self, emst_sibling(node), self->component))
            continue;
        double margin = emst_squared_margin(self->index, node, box, box + dimensions, dimensions);
        /* Going a little farther than needed earns a bound that spares later searches. */
        if (margin > 2 * emst_exit_weight(self->exit)) {
            self->least = EMST_MIN(self->least, margin);
            return;
        }
        walk_pairs(self, emst_sibling(node), dimensions);
    }
}

/* Returns a new bound for the query's points. */
static emst_bound run_walk(emst_exit_search *search, uint32_t component, uint32_t home,
                           point_bits points, const double *box) {
    const emst_index *index = search->components->forest->index;
    walk self = {search, index,  component, &search->components->exits[component],
                 home,   points, box,       INFINITY};
    if (reaches_outside(&self, home, component))
        split_leaf(&self, home, points_outside(&self, home, component), home, points, box);
    EMST_SPECIALISE(index->dimensions, walk_outward, &self);
    search->searches++;
    return emst_bound_below(self.least);
}

static void raise_bound(emst_bound *bound, emst_bound proven) {
    *bound = EMST_MAX(*bound, proven);
}

EMST_SHARED_HOT bool leaves_open(const emst_components *components, uint32_t component,
                                 emst_bound bound) {
    return (emst_bound_weight(bound) <= emst_exit_weight(&components->exits[component])) &
           (component != components->resting);
}

static void search_from_points(emst_exit_search *search, uint32_t leaf, point_bits points,
                               uint32_t component) {
    const emst_forest *forest = search->components->forest;
    uint32_t dimensions = forest->index->dimensions, begin = forest->index->nodes[leaf].begin;
    double box[2 * EMST_MAX_TREE_DIMENSIONS];
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        const double *values = emst_index_axis(forest->index, axis) + begin;
        double low = INFINITY, high = -INFINITY;
        for (point_bits bits = points; bits; bits &= bits - 1) {
            low = EMST_MIN(low, values[__builtin_ctzll(bits)]);
            high = EMST_MAX(high, values[__builtin_ctzll(bits)]);
        }
        box[axis] = low;
        box[dimensions + axis] = high;
    }
    emst_bound proven = run_walk(search, component, leaf, points, box);
    for (; points; points &= points - 1)
        raise_bound(&forest->bound[begin + (uint32_t)__builtin_ctzll(points)], proven);
}

/* The points of one component search together, which shares the walk. */
static void search_from_leaf(emst_exit_search *search, uint32_t leaf) {
    const emst_components *components = search->components;
    const emst_node *node = &components->forest->index->nodes[leaf];
    const emst_bound *bounds = components->forest->bound + node->begin;
    uint32_t size = node->end - node->begin, component[EMST_MAX_LEAF_SIZE];
    point_bits open = 0;
    for (uint32_t i = size; i-- > 0;) {
        component[i] = emst_component_of(components, node->begin + i);
        open = 2 * open + leaves_open(components, component[i], bounds[i]);
    }
    if (!open)
        return;
    while (open) {
        uint32_t chosen = component[__builtin_ctzll(open)];
        point_bits points = 0;
        for (point_bits bits = open; bits; bits &= bits - 1)
            points |= component[__builtin_ctzll(bits)] == chosen ? bits & -bits : 0;
        search_from_points(search, leaf, points, chosen);
        open &= ~points;
    }
    raise_bound(&components->node_bound[leaf], emst_least_bound(bounds, size));
}

static void search_unless_mixed(emst_exit_search *search, uint32_t node) {
    const emst_components *components = search->components;
    const emst_index *index = components->forest->index;
    if (components->node_label[node] == EMST_MIXED)
        return;
    uint32_t component = components->of_fragment[components->node_label[node]];
    if (!leaves_open(components, component, components->node_bound[node]))
        return;
    if (index->nodes[node].children)
        raise_bound(
            &components->node_bound[node],
            run_walk(search, component, node, 0, emst_index_box(index, node, index->dimensions)));
    else
        search_from_leaf(search, node);
}

static void search_mixed(emst_exit_search *search, uint32_t node) {
    uint32_t children = search->components->forest->index->nodes[node].children;
    if (children) {
        search_unless_mixed(search, children);
        search_unless_mixed(search, children + 1);
    } else {
        search_from_leaf(search, node);
    }
}

void emst_search_tile(emst_exit_search *search, size_t number) {
    const emst_components *components = search->components;
    const emst_tile *tile = &components->forest->index->tiles[number];
    for (uint32_t i = 0; i < components->mixed_count[number]; i++)
        search_mixed(search, components->mixed_nodes[tile->first_node + i]);
    if (components->node_label[tile->root] == EMST_MIXED)
        search_mixed(search, tile->root);
    else
        search_unless_mixed(search, tile->root);
}
