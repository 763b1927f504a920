#include "adaptive/search.h"

/* With no more points than this in need of a search, probing their leaf first does not pay. */
enum { POINTS_WORTH_A_PROBE = 2 };

/* Marks a node on the subtree stack whose children are done. Node numbers stay below it. */
#define CHILDREN_DONE (UINT32_C(1) << 31)

/* A walk over the points outside one component, from a point or a box inside it. */
typedef struct walk {
    emst_exit_search *search;
    const emst_index *index;
    const double *low, *high;
    uint32_t point; /* EMST_NONE for a probe, which only asks whether any leaf is in reach */
    uint32_t component;
    emst_exit *exit;
    double squared_core;
    double least; /* at most the weight of all that was passed over or measured */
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

EMST_SHARED_HOT bool is_in_reach(walk *self, uint32_t node, double squared_gap) {
    const double *cores = self->index->least_squared_core;
    double weight =
        cores ? emst_squared_reach(squared_gap, self->squared_core, cores[node]) : squared_gap;
    if (emst_may_precede(self->exit, weight, squared_gap))
        return true;
    self->least = EMST_MIN(self->least, weight);
    return false;
}

static void scan_leaf(walk *self, const emst_node *leaf) {
    const emst_index *index = self->index;
    const emst_components *components = self->search->components;
    uint32_t size = leaf->end - leaf->begin;
    double squared[EMST_MAX_LEAF_SIZE];
    self->search->squared_lengths(self->low, index->coordinates + leaf->begin, index->stride,
                                  index->dimensions, size, squared);
    self->search->distances += size;
    /* As bit patterns, so that points of the same component are masked without a branch. */
    uint64_t weights[EMST_MAX_LEAF_SIZE], least = emst_double_bits(self->least);
    uint64_t limit = emst_double_bits(emst_exit_weight(self->exit)), nearest = UINT64_MAX;
    const uint32_t *fragment = components->forest->fragment + leaf->begin;
    const double *cores = index->squared_core;
    for (uint32_t i = 0; i < size; i++) {
        double weight =
            cores ? emst_squared_reach(squared[i], self->squared_core, cores[leaf->begin + i])
                  : squared[i];
        uint64_t is_own = components->of_fragment[fragment[i]] == self->component;
        weights[i] = emst_double_bits(weight) | -is_own;
        nearest = EMST_MIN(nearest, weights[i]);
    }
    self->least = emst_bits_double(EMST_MIN(least, nearest));
    if (nearest > limit)
        return;
    for (uint32_t i = 0; i < size; i++) {
        if (weights[i] != nearest)
            continue;
        uint32_t other = leaf->begin + i;
        double weight = emst_bits_double(nearest);
        emst_offer_exit(index, self->exit, (emst_link){squared[i], self->point, other}, weight);
        emst_offer_exit(index, &components->exits[emst_component_of(components, other)],
                        (emst_link){squared[i], other, self->point}, weight);
    }
}

/* These two return the leaf that ends a probe, or 0. */
EMST_SHARED_HOT uint32_t walk_subtree(walk *self, uint32_t root, uint32_t dimensions) {
    emst_pending_node *stack = self->search->stack;
    uint32_t height = 0;
    stack[height++] = (emst_pending_node){gap_to(self, root, dimensions), root};
    while (height > 0) {
        emst_pending_node next = stack[--height];
        self->search->nodes_visited++;
        if (!is_foreign(self, next.node) || !is_in_reach(self, next.node, next.squared_gap))
            continue;
        const emst_node *node = &self->index->nodes[next.node];
        if (node->children)
            height = emst_push_children(stack, height, node->children,
                                        gap_to(self, node->children, dimensions),
                                        gap_to(self, node->children + 1, dimensions), INFINITY);
        else if (self->point == EMST_NONE)
            return next.node;
        else
            scan_leaf(self, node);
    }
    return 0;
}

EMST_SHARED_HOT uint32_t walk_outward(walk *self, uint32_t node, uint32_t dimensions) {
    for (; node != EMST_ROOT; node = self->index->nodes[node].parent) {
        double margin = emst_squared_margin(self->index, node, self->low, self->high, dimensions);
        /* Going a little farther than needed earns a bound that spares later searches. */
        if (margin > 2 * emst_exit_weight(self->exit)) {
            self->least = EMST_MIN(self->least, margin);
            break;
        }
        uint32_t found = walk_subtree(self, emst_sibling(node), dimensions);
        if (found)
            return found;
    }
    return 0;
}

static uint32_t run_walk(walk *self, uint32_t node) {
    return EMST_SPECIALISE(self->index->dimensions, walk_outward, self, node);
}

static walk start_walk(emst_exit_search *search, uint32_t component) {
    return (walk){.search = search,
                  .index = search->components->forest->index,
                  .point = EMST_NONE,
                  .component = component,
                  .exit = &search->components->exits[component],
                  .least = INFINITY};
}

static void raise_bound(emst_bound *bound, emst_bound proven) {
    *bound = EMST_MAX(*bound, proven);
}

EMST_SHARED_HOT bool leaves_open(const emst_components *components, uint32_t component,
                                 emst_bound bound) {
    return emst_bound_weight(bound) <= emst_exit_weight(&components->exits[component]) &&
           component != components->resting;
}

static void search_from_point(emst_exit_search *search, uint32_t leaf, uint32_t point,
                              uint32_t component) {
    walk self = start_walk(search, component);
    double coordinates[EMST_MAX_TREE_DIMENSIONS];
    emst_index_point(self.index, point, coordinates, self.index->dimensions);
    self.low = self.high = coordinates;
    self.point = point;
    self.squared_core = self.index->squared_core ? self.index->squared_core[point] : 0;
    if (is_foreign(&self, leaf))
        scan_leaf(&self, &self.index->nodes[leaf]);
    run_walk(&self, leaf);
    raise_bound(&search->components->forest->bound[point], emst_bound_below(self.least));
    search->searches++;
}

static void search_from_leaf(emst_exit_search *search, uint32_t leaf) {
    const emst_components *components = search->components;
    const emst_node *node = &components->forest->index->nodes[leaf];
    emst_bound *bounds = components->forest->bound, least = UINT32_MAX;
    for (uint32_t point = node->begin; point < node->end; point++) {
        uint32_t component = emst_component_of(components, point);
        if (leaves_open(components, component, bounds[point]))
            search_from_point(search, leaf, point, component);
        least = EMST_MIN(least, bounds[point]);
    }
    raise_bound(&components->node_bound[leaf], least);
}

static uint32_t count_open_points(const emst_components *components, uint32_t component,
                                  const emst_node *leaf) {
    emst_bound limit = emst_bound_below(emst_exit_weight(&components->exits[component]));
    uint32_t count = 0;
    for (uint32_t point = leaf->begin; point < leaf->end; point++)
        count += components->forest->bound[point] <= limit;
    return count;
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
        if (!children &&
            count_open_points(components, component, &index->nodes[node]) <= POINTS_WORTH_A_PROBE) {
            search_from_leaf(search, node);
            continue;
        }
        walk probe = start_walk(search, component);
        probe.low = emst_index_box(index, node, dimensions);
        probe.high = probe.low + dimensions;
        probe.squared_core = index->least_squared_core ? index->least_squared_core[node] : 0;
        uint32_t found = run_walk(&probe, node);
        if (!found) {
            raise_bound(&bounds[node], emst_bound_below(probe.least));
        } else if (!children) {
            search_from_leaf(search, node);
        } else {
            probe.low = emst_index_box(index, found, dimensions);
            probe.high = probe.low + dimensions;
            uint32_t nearer = children + (gap_to(&probe, children + 1, dimensions) <
                                          gap_to(&probe, children, dimensions));
            stack[height++] = node | CHILDREN_DONE;
            stack[height++] = emst_sibling(nearer);
            stack[height++] = nearer;
        }
    }
}

void emst_search_exits(emst_exit_search *search, uint32_t node) {
    const emst_components *components = search->components;
    uint32_t label = components->node_label[node];
    if (label == EMST_MIXED)
        search_from_leaf(search, node);
    else
        search_from_subtree(search, node, components->of_fragment[label]);
}
