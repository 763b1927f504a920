/* Boruvka rounds over the fragments: reduce the links to an exit for each component, search where
 * the bounds leave a better one open, and merge. */
#include "adaptive/search.h"

enum { FRAGMENT_GRAIN = 2048 };

typedef struct rounds {
    emst_components components;
    emst_exit_search *searches;
    uint32_t fragment_count;
    /* Each tile's descendants that are still mixed, children first, stored from its first_node. */
    uint32_t *mixed_nodes, *mixed_count;
    atomic_uint *hook;        /* by component: the one that it merges into, or itself */
    atomic_uint *size;        /* by component, in fragments */
    _Atomic uint64_t largest; /* size, then component */
} rounds;

static void clear_exit(emst_exit *exit) {
    atomic_store_explicit(&exit->weight, INFINITY, memory_order_relaxed);
    atomic_store_explicit(&exit->squared, INFINITY, memory_order_relaxed);
    atomic_store_explicit(&exit->locked, false, memory_order_relaxed);
}

static void start_components(void *data, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    rounds *self = data;
    for (uint32_t fragment = (uint32_t)begin; fragment < end; fragment++) {
        self->components.of_fragment[fragment] = fragment;
        clear_exit(&self->components.exits[fragment]);
        atomic_init(&self->size[fragment], 1);
    }
}

/* ---- Labels ---- */

static void start_node(const emst_components *components, uint32_t number) {
    const emst_node *node = &components->forest->index->nodes[number];
    const emst_bound *bounds = components->forest->bound + node->begin;
    uint32_t count = node->end - node->begin;
    if (node->children) {
        bounds = components->node_bound + node->children;
        count = 2;
    }
    emst_bound least = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        least = EMST_MIN(least, bounds[i]);
    components->node_bound[number] = least;
}

static void start_tile(void *data, size_t number, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    rounds *self = data;
    const emst_tile *tile = &self->components.forest->index->tiles[number];
    self->mixed_count[number] = tile->end_node - tile->first_node;
    for (uint32_t i = 0; i < self->mixed_count[number]; i++)
        start_node(&self->components,
                   self->mixed_nodes[tile->first_node + i] = tile->end_node - 1 - i);
    start_node(&self->components, tile->root);
}

static uint32_t label_node(const emst_components *components, uint32_t number) {
    const emst_node *node = &components->forest->index->nodes[number];
    const uint32_t *fragments = components->forest->fragment + node->begin;
    uint32_t count = node->end - node->begin;
    if (node->children) {
        fragments = components->node_label + node->children;
        count = 2;
        if (fragments[0] == EMST_MIXED || fragments[1] == EMST_MIXED)
            return components->node_label[number] = EMST_MIXED;
    }
    uint32_t component = components->of_fragment[fragments[0]], differences = 0;
    for (uint32_t i = 1; i < count; i++)
        differences |= components->of_fragment[fragments[i]] ^ component;
    return components->node_label[number] = differences ? EMST_MIXED : component;
}

static void label_tile(rounds *self, size_t number) {
    const emst_tile *tile = &self->components.forest->index->tiles[number];
    uint32_t *mixed = self->mixed_nodes + tile->first_node, kept = 0;
    for (uint32_t i = 0; i < self->mixed_count[number]; i++) {
        mixed[kept] = mixed[i];
        kept += label_node(&self->components, mixed[i]) == EMST_MIXED;
    }
    self->mixed_count[number] = kept;
}

/* ---- Reduce and search ---- */

static void reduce_tile(void *data, size_t number, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    rounds *self = data;
    const emst_components *components = &self->components;
    const emst_index *index = components->forest->index;
    emst_link_list *list = &components->forest->tile_links[number];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        emst_link link = list->links[i];
        uint32_t a = emst_component_of(components, link.a);
        uint32_t b = emst_component_of(components, link.b);
        if (a == b)
            continue;
        list->links[kept++] = link;
        double weight = emst_link_weight(index, link);
        emst_offer_exit(index, &components->exits[a], link, weight);
        emst_offer_exit(index, &components->exits[b], (emst_link){link.squared, link.b, link.a},
                        weight);
    }
    list->count = kept;
    label_tile(self, number);
}

static void search_below(emst_exit_search *search, uint32_t node) {
    const emst_components *components = search->components;
    uint32_t children = components->forest->index->nodes[node].children;
    if (!children || components->node_label[node] != EMST_MIXED) {
        emst_search_exits(search, node);
        return;
    }
    for (uint32_t child = children; child < children + 2; child++)
        if (components->node_label[child] != EMST_MIXED)
            emst_search_exits(search, child);
}

static void search_tile(void *data, size_t number, size_t end, uint32_t worker) {
    (void)end;
    rounds *self = data;
    const emst_tile *tile = &self->components.forest->index->tiles[number];
    for (uint32_t i = 0; i < self->mixed_count[number]; i++)
        search_below(&self->searches[worker], self->mixed_nodes[tile->first_node + i]);
    search_below(&self->searches[worker], tile->root);
}

/* ---- Merge ---- */

/* Edges are totally ordered, so the only cycles are pairs of components that chose one edge. */
static uint32_t choose_hook(const emst_components *components, uint32_t component) {
    if (component == components->resting)
        return component;
    uint32_t target = emst_component_of(components, components->exits[component].outside);
    bool mutual = target != components->resting &&
                  components->exits[target].outside == components->exits[component].inside;
    return mutual && component < target ? component : target;
}

static void hook_components(void *data, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    rounds *self = data;
    const emst_components *components = &self->components;
    emst_forest *forest = components->forest;
    uint32_t hooked[FRAGMENT_GRAIN], count = 0;
    for (uint32_t component = (uint32_t)begin; component < end; component++) {
        if (components->of_fragment[component] != component)
            continue;
        uint32_t target = choose_hook(components, component);
        atomic_store_explicit(&self->hook[component], target, memory_order_relaxed);
        hooked[count] = component;
        count += target != component;
    }
    emst_record *edges = forest->edges + atomic_fetch_add(&forest->edge_count, count);
    for (uint32_t i = 0; i < count; i++) {
        emst_edge_rank rank =
            emst_link_rank(forest->index, emst_exit_link(&components->exits[hooked[i]]));
        edges[i] = (emst_record){rank.ends, emst_double_bits(rank.squared_reach)};
    }
}

/* Threads may halve one path at once: whichever store wins, it names an ancestor. */
static uint32_t find_root(atomic_uint *hook, uint32_t component) {
    for (;;) {
        uint32_t parent = atomic_load_explicit(&hook[component], memory_order_relaxed);
        uint32_t grandparent = atomic_load_explicit(&hook[parent], memory_order_relaxed);
        if (parent == grandparent)
            return parent;
        atomic_store_explicit(&hook[component], grandparent, memory_order_relaxed);
        component = grandparent;
    }
}

static void relabel_fragments(void *data, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    rounds *self = data;
    uint32_t *of_fragment = self->components.of_fragment;
    uint64_t largest = 0;
    for (uint32_t fragment = (uint32_t)begin; fragment < end; fragment++) {
        uint32_t before = of_fragment[fragment];
        uint32_t root = of_fragment[fragment] = find_root(self->hook, before);
        if (root == fragment) {
            clear_exit(&self->components.exits[root]);
        } else if (before == fragment) {
            uint32_t size = atomic_load_explicit(&self->size[fragment], memory_order_relaxed);
            size += atomic_fetch_add_explicit(&self->size[root], size, memory_order_relaxed);
            largest = EMST_MAX(largest, (uint64_t)size << 32 | root);
        }
    }
    for (uint64_t seen = atomic_load(&self->largest); seen < largest;)
        if (atomic_compare_exchange_weak(&self->largest, &seen, largest))
            break;
}

static emst_status run_round(emst_job *job, rounds *self, emst_round_statistics *statistics) {
    const emst_index *index = self->components.forest->index;
    double clock = emst_now();
    EMST_TRY(emst_job_for(job, index->tile_count, 1, reduce_tile, self));
    for (uint32_t node = index->top_end; node-- > EMST_ROOT;)
        label_node(&self->components, node);
    statistics->reduce_seconds += emst_lap(&clock);

    EMST_TRY(emst_job_for(job, index->tile_count, 1, search_tile, self));
    for (uint32_t worker = 0; worker < job->team->threads; worker++) {
        emst_exit_search *search = &self->searches[worker];
        statistics->searches += search->searches;
        statistics->cells_visited += search->nodes_visited;
        statistics->distances += search->distances;
        search->searches = search->nodes_visited = search->distances = 0;
    }
    statistics->search_seconds += emst_lap(&clock);

    atomic_store(&self->largest, 0);
    emst_team_for(job->team, self->fragment_count, FRAGMENT_GRAIN, hook_components, self);
    emst_team_for(job->team, self->fragment_count, FRAGMENT_GRAIN, relabel_fragments, self);
    self->components.resting = (uint32_t)atomic_load(&self->largest);
    statistics->merge_seconds += emst_lap(&clock);
    return EMST_OK;
}

static emst_status allocate_rounds(emst_job *job, rounds *self) {
    emst_arena *arena = job->arena;
    const emst_index *index = self->components.forest->index;
    self->components.of_fragment = EMST_ALLOCATE(arena, uint32_t, self->fragment_count);
    self->components.exits = EMST_ALLOCATE(arena, emst_exit, self->fragment_count);
    self->components.node_label = EMST_ALLOCATE(arena, uint32_t, index->node_count);
    self->components.node_bound = EMST_ALLOCATE(arena, emst_bound, index->node_count);
    self->hook = EMST_ALLOCATE(arena, atomic_uint, self->fragment_count);
    self->size = EMST_ALLOCATE(arena, atomic_uint, self->fragment_count);
    self->mixed_nodes = EMST_ALLOCATE(arena, uint32_t, index->node_count);
    self->mixed_count = EMST_ALLOCATE(arena, uint32_t, index->tile_count);
    self->searches = EMST_ALLOCATE(arena, emst_exit_search, job->team->threads);
    for (uint32_t worker = 0; self->searches && worker < job->team->threads; worker++) {
        emst_exit_search *search = &self->searches[worker];
        *search = (emst_exit_search){.components = &self->components};
        search->squared_lengths = emst_kernels_for(job->options.isa).squared_lengths;
        search->stack = EMST_ALLOCATE(arena, emst_pending_node, index->depth + 2);
        search->subtree_stack = EMST_ALLOCATE(arena, uint32_t, 2 * (index->depth + 2));
    }
    return emst_job_memory_status(job);
}

emst_status emst_join_fragments(emst_job *job, emst_forest *forest) {
    rounds self = {.components = {.forest = forest, .resting = EMST_NONE},
                   .fragment_count = forest->fragment_count};
    if (self.fragment_count == 1)
        return EMST_OK;
    EMST_TRY(allocate_rounds(job, &self));
    emst_team_for(job->team, self.fragment_count, FRAGMENT_GRAIN, start_components, &self);
    emst_team_for(job->team, forest->index->tile_count, 1, start_tile, &self);
    for (uint32_t left; (left = job->points.count - forest->edge_count) > 1;) {
        double start = job->phase_end_fraction;
        EMST_TRY(emst_job_phase(job, "rounds", start + (0.95 - start) / 3));
        EMST_TRY(run_round(job, &self, emst_job_next_round(job, left)));
    }
    return EMST_OK;
}
