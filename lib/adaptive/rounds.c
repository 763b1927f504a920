/* Boruvka rounds over the fragments: reduce the links to an exit for each component, search where
 * the bounds leave a better one open, and merge. */
#include "adaptive/labels.h"
#include "adaptive/merge.h"
#include "adaptive/search.h"

typedef struct rounds {
    emst_components components;
    emst_exit_search *searches;
    /* The first rounds do without, for as long as the links alone merge enough. */
    bool searching, labels_started;
} rounds;

static void reduce_tile(void *data, size_t tile, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    const rounds *self = data;
    const emst_components *components = &self->components;
    const emst_index *index = components->forest->index;
    emst_tile_result *list = &components->forest->tile_results[tile];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->link_count; i++) {
        emst_link link = list->links[i];
        uint32_t a = emst_component_of(components, link.a);
        uint32_t b = emst_component_of(components, link.b);
        if (a == b)
            continue;
        list->links[kept++] = link;
        emst_offer_link(components, link, emst_link_weight(index, link), a, b);
    }
    list->link_count = kept;
}

static void label_tile(void *data, size_t tile, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    const rounds *self = data;
    if (!self->labels_started)
        emst_start_labels(&self->components, tile);
    emst_label_tile(&self->components, tile);
}

static void search_tile(void *data, size_t tile, size_t end, uint32_t worker) {
    (void)end;
    const rounds *self = data;
    emst_search_tile(&self->searches[worker], tile);
}

static emst_status search(emst_job *job, rounds *self, emst_round_statistics *statistics) {
    uint32_t tiles = self->components.forest->index->tile_count;
    EMST_TRY(emst_job_for(job, tiles, 1, label_tile, self));
    emst_label_top(&self->components);
    self->labels_started = true;
    EMST_TRY(emst_job_for(job, tiles, 1, search_tile, self));
    for (uint32_t worker = 0; worker < job->team->threads; worker++) {
        emst_exit_search *done = &self->searches[worker];
        statistics->searches += done->searches;
        statistics->cells_visited += done->nodes_visited;
        statistics->distances += done->distances;
        done->searches = done->nodes_visited = done->distances = 0;
    }
    return EMST_OK;
}

static emst_status run_round(emst_job *job, rounds *self, uint32_t components) {
    emst_round_statistics *statistics = emst_job_next_round(job, components);
    double clock = emst_now();
    EMST_TRY(emst_job_for(job, self->components.forest->index->tile_count, 1, reduce_tile, self));
    statistics->reduce_seconds += emst_lap(&clock);
    if (self->searching)
        EMST_TRY(search(job, self, statistics));
    statistics->search_seconds += emst_lap(&clock);
    emst_merge_components(job, &self->components, self->searching);
    statistics->merge_seconds += emst_lap(&clock);
    return EMST_OK;
}

static emst_status allocate_rounds(emst_job *job, rounds *self) {
    emst_arena *arena = job->arena;
    emst_components *components = &self->components;
    const emst_index *index = components->forest->index;
    uint32_t fragments = components->forest->fragment_count;
    components->of_fragment = EMST_ALLOCATE(arena, uint32_t, fragments);
    components->exits = EMST_ALLOCATE(arena, emst_exit, fragments);
    components->states = EMST_ALLOCATE(arena, emst_component_state, fragments);
    components->node_label = EMST_ALLOCATE(arena, uint32_t, index->node_count);
    components->node_bound = EMST_ALLOCATE(arena, emst_bound, index->node_count);
    components->mixed_nodes = EMST_ALLOCATE(arena, uint32_t, index->node_count);
    components->mixed_count = EMST_ALLOCATE(arena, uint32_t, index->tile_count);
    self->searches = EMST_ALLOCATE(arena, emst_exit_search, job->team->threads);
    for (uint32_t worker = 0; self->searches && worker < job->team->threads; worker++)
        self->searches[worker] = (emst_exit_search){
            .components = components,
            .kernels = emst_kernels_for(job->options.isa),
            .nodes = EMST_ALLOCATE(arena, emst_pending_node, index->depth + 2),
            .pairs = EMST_ALLOCATE(arena, emst_pending_pair, 2 * (index->depth + 2))};
    return emst_job_memory_status(job);
}

emst_status emst_join_fragments(emst_job *job, emst_forest *forest) {
    rounds self = {.components.forest = forest};
    if (forest->fragment_count == 1)
        return EMST_OK;
    EMST_TRY(allocate_rounds(job, &self));
    emst_start_components(job, &self.components);
    for (uint32_t before = forest->fragment_count, after; before > 1; before = after) {
        double start = job->phase_end_fraction;
        EMST_TRY(emst_job_phase(job, "rounds", start + (0.95 - start) / 3));
        EMST_TRY(run_round(job, &self, before));
        after = job->points.count - forest->edge_count;
        self.searching |= after > before / 3 * 2;
    }
    return EMST_OK;
}
