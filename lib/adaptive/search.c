#include "adaptive/search.h"

/* Marks a node on the subtree stack whose children are done. Node numbers stay below it. */
#define CHILDREN_DONE (UINT32_C(1) << 31)

/* A set of a leaf's points, bit i for its i-th. */
typedef uint64_t point_bits;
_Static_assert(EMST_MAX_LEAF_SIZE <= 64, "a leaf's points fit in point_bits");

/* A walk over the points outside one component, from a box around some that are inside. */
typedef struct walk {
    emst_exit_search *search;
    const emst_index *index;
    const double *low, *high;
    const emst_node *home; /* the leaf of the points that search */
    point_bits searchers;  /* none for a probe, which only asks whether any point is in reach */
    uint32_t component;
    emst_exit *exit;
    double squared_core; /* the least within the box */
    double least;        /* at most the weight of all that was passed over or measured */
} walk;

EMST_SHARED_HOT double gap_to(const walk *self, uint32_t node, uint32_t dimensions) {
    const double *box = emst_index_box(self->index, node, dimensions);
    return emst_squared_gap(self->low, self->high, box, box + dimensions, dimensions);
}

EMST_SHARED_HOT bool is_foreign(const walk *self, uint32_t node) {
    const emst_components *components = self->search->components;
    uint32_t label = components->node_label[node];
    return label == EMST_MIXED || components->of_fragment[label] != self->component;
}

EMST_SHARED_HOT bool is_in_reach(walk *self, double weight, double squared_gap) {
    if (emst_may_precede(self->exit, weight, squared_gap))
        return true;
    self->least = EMST_MIN(self->least, weight);
    return false;
}

static void offer_both_ways(walk *self, emst_link link, double weight) {
    const emst_components *components = self->search->components;
    emst_offer_exit(self->index, self->exit, link, weight);
    emst_offer_exit(self->index, &components->exits[emst_component_of(components, link.b)],
                    (emst_link){link.squared, link.b, link.a}, weight);
}

static void measure_searchers(walk *self, uint32_t other) {
    const emst_index *index = self->index;
    uint32_t begin = self->home->begin, size = self->home->end - begin;
    double point[EMST_MAX_TREE_DIMENSIONS], squared[EMST_MAX_LEAF_SIZE];
    emst_index_point(index, other, point, index->dimensions);
    self->search->kernels.squared_lengths(point, index->coordinates + begin, index->stride,
                                          index->dimensions, size, squared);
    self->search->distances += size;
    double least = self->least;
    for (point_bits bits = self->searchers; bits; bits &= bits - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(bits);
        emst_link link = {squared[i], begin + i, other};
        double weight = emst_link_weight(index, link);
        least = EMST_MIN(least, weight);
        if (emst_may_precede(self->exit, weight, link.squared))
            offer_both_ways(self, link, weight);
    }
    self->least = least;
}

/* Returns the point that ends a probe, or EMST_NONE; so do the two walks below. */
static uint32_t scan_leaf(walk *self, const emst_node *leaf) {
    const emst_index *index = self->index;
    const uint32_t *of_fragment = self->search->components->of_fragment;
    const uint32_t *fragment = self->search->components->forest->fragment + leaf->begin;
    const double *cores = index->squared_core;
    uint32_t size = leaf->end - leaf->begin;
    double gaps[EMST_MAX_LEAF_SIZE];
    self->search->kernels.squared_gaps(self->low, self->high, index->coordinates + leaf->begin,
                                       index->stride, index->dimensions, size, gaps);
    self->search->distances += size;
    /* As bit patterns, so that points are masked without a branch. */
    uint64_t limit = emst_double_bits(emst_exit_weight(self->exit));
    uint64_t weights[EMST_MAX_LEAF_SIZE], least = emst_double_bits(self->least);
    point_bits in_reach = 0;
    for (uint32_t i = size; i-- > 0;) {
        double weight =
            cores ? emst_squared_reach(gaps[i], self->squared_core, cores[leaf->begin + i])
                  : gaps[i];
        uint64_t is_own = of_fragment[fragment[i]] == self->component;
        uint64_t bits = weights[i] = emst_double_bits(weight) | -is_own;
        uint64_t is_near = bits <= limit;
        in_reach = 2 * in_reach + is_near;
        least = EMST_MIN(least, bits | -is_near);
    }
    self->least = emst_bits_double(least);
    for (; in_reach; in_reach &= in_reach - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(in_reach);
        if (!is_in_reach(self, emst_bits_double(weights[i]), gaps[i]))
            continue;
        if (!self->searchers)
            return leaf->begin + i;
        measure_searchers(self, leaf->begin + i);
    }
    return EMST_NONE;
}

EMST_SHARED_HOT uint32_t walk_subtree(walk *self, uint32_t root, uint32_t dimensions) {
    const double *cores = self->index->least_squared_core;
    emst_pending_node *stack = self->search->stack;
    uint32_t height = 0, found = EMST_NONE;
    stack[height++] = (emst_pending_node){gap_to(self, root, dimensions), root};
    while (height > 0 && found == EMST_NONE) {
        uint32_t number = stack[--height].node;
        double gap = stack[height].squared_gap;
        self->search->nodes_visited++;
        if (!is_foreign(self, number) ||
            !is_in_reach(self,
                         cores ? emst_squared_reach(gap, self->squared_core, cores[number]) : gap,
                         gap))
            continue;
        const emst_node *node = &self->index->nodes[number];
        if (node->children)
            height = emst_push_children(stack, height, node->children,
                                        gap_to(self, node->children, dimensions),
                                        gap_to(self, node->children + 1, dimensions), INFINITY);
        else
            found = scan_leaf(self, node);
    }
    return found;
}

EMST_SHARED_HOT uint32_t walk_outward(walk *self, uint32_t node, uint32_t dimensions) {
    for (; node != EMST_ROOT; node = self->index->nodes[node].parent) {
        if (!is_foreign(self, emst_sibling(node)))
            continue;
        double margin = emst_squared_margin(self->index, node, self->low, self->high, dimensions);
        /* Going a little farther than needed earns a bound that spares later searches. */
        if (margin > 2 * emst_exit_weight(self->exit)) {
            self->least = EMST_MIN(self->least, margin);
            break;
        }
        uint32_t found = walk_subtree(self, emst_sibling(node), dimensions);
        if (found != EMST_NONE)
            return found;
    }
    return EMST_NONE;
}

static uint32_t run_walk(walk *self, uint32_t node) {
    return EMST_SPECIALISE(self->index->dimensions, walk_outward, self, node);
}

static walk start_walk(emst_exit_search *search, uint32_t component) {
    return (walk){.search = search,
                  .index = search->components->forest->index,
                  .component = component,
                  .exit = &search->components->exits[component],
                  .least = INFINITY};
}

static void raise_bound(emst_bound *bound, emst_bound proven) {
    *bound = EMST_MAX(*bound, proven);
}

EMST_SHARED_HOT bool leaves_open(const emst_components *components, uint32_t component,
                                 emst_bound bound) {
    return (emst_bound_weight(bound) <= emst_exit_weight(&components->exits[component])) &
           (component != components->resting);
}

static void find_range(const double *values, point_bits chosen, double *least, double *greatest) {
    double low = INFINITY, high = -INFINITY;
    for (; chosen; chosen &= chosen - 1) {
        low = EMST_MIN(low, values[__builtin_ctzll(chosen)]);
        high = EMST_MAX(high, values[__builtin_ctzll(chosen)]);
    }
    *least = low;
    *greatest = high;
}

static void search_from_points(emst_exit_search *search, uint32_t leaf, point_bits searchers,
                               uint32_t component) {
    walk self = start_walk(search, component);
    const emst_index *index = self.index;
    double low[EMST_MAX_TREE_DIMENSIONS], high[EMST_MAX_TREE_DIMENSIONS];
    self.home = &index->nodes[leaf];
    self.searchers = searchers;
    self.low = low;
    self.high = high;
    for (uint32_t axis = 0; axis < index->dimensions; axis++)
        find_range(emst_index_axis(index, axis) + self.home->begin, searchers, &low[axis],
                   &high[axis]);
    if (index->squared_core)
        find_range(index->squared_core + self.home->begin, searchers, &self.squared_core,
                   &(double){0});
    if (is_foreign(&self, leaf))
        scan_leaf(&self, self.home);
    run_walk(&self, leaf);
    emst_bound *bounds = search->components->forest->bound + self.home->begin;
    for (; searchers; searchers &= searchers - 1, search->searches++)
        raise_bound(&bounds[__builtin_ctzll(searchers)], emst_bound_below(self.least));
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
    while (open) {
        uint32_t chosen = component[__builtin_ctzll(open)];
        point_bits searchers = 0;
        for (point_bits bits = open; bits; bits &= bits - 1)
            searchers |= component[__builtin_ctzll(bits)] == chosen ? bits & -bits : 0;
        search_from_points(search, leaf, searchers, chosen);
        open &= ~searchers;
    }
    if (components->node_label[leaf] != EMST_MIXED)
        raise_bound(&components->node_bound[leaf], emst_least_bound(bounds, size));
}

/* A probe rules out a whole node, or else shows which child to try first for a tight exit. */
static void search_from_subtree(emst_exit_search *search, uint32_t root, uint32_t component) {
    const emst_components *components = search->components;
    const emst_index *index = components->forest->index;
    uint32_t *stack = search->subtree_stack, height = 0, dimensions = index->dimensions;
    emst_bound *bounds = components->node_bound;
    stack[height++] = root;
    while (height > 0) {
        uint32_t entry = stack[--height], node = entry & ~CHILDREN_DONE;
        uint32_t children = index->nodes[node].children;
        if (entry & CHILDREN_DONE) {
            raise_bound(&bounds[node], EMST_MIN(bounds[children], bounds[children + 1]));
            continue;
        }
        if (!leaves_open(components, component, bounds[node]))
            continue;
        if (!children) {
            search_from_leaf(search, node);
            continue;
        }
        walk probe = start_walk(search, component);
        probe.low = emst_index_box(index, node, dimensions);
        probe.high = probe.low + dimensions;
        probe.squared_core = index->least_squared_core ? index->least_squared_core[node] : 0;
        uint32_t found = run_walk(&probe, node);
        if (found == EMST_NONE) {
            raise_bound(&bounds[node], emst_bound_below(probe.least));
        } else {
            double point[EMST_MAX_TREE_DIMENSIONS];
            emst_index_point(index, found, point, dimensions);
            probe.low = probe.high = point;
            uint32_t nearer = children + (gap_to(&probe, children + 1, dimensions) <
                                          gap_to(&probe, children, dimensions));
            stack[height++] = node | CHILDREN_DONE;
            stack[height++] = emst_sibling(nearer);
            stack[height++] = nearer;
        }
    }
}

static void search_unless_mixed(emst_exit_search *search, uint32_t node) {
    uint32_t label = search->components->node_label[node];
    if (label != EMST_MIXED)
        search_from_subtree(search, node, search->components->of_fragment[label]);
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
