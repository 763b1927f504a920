#include "graph/coarse_key.h"

enum { GRAIN = 1 << 16 };

typedef struct extent {
    uint64_t least_key, greatest_key;
    uint64_t differences; /* each key less the first, or-ed together */
    uint32_t greatest_end;
} extent;

typedef struct scan {
    const emst_edge *edges;
    extent *by_worker;
} scan;

static extent merged(extent a, extent b) {
    return (extent){EMST_MIN(a.least_key, b.least_key), EMST_MAX(a.greatest_key, b.greatest_key),
                    a.differences | b.differences, EMST_MAX(a.greatest_end, b.greatest_end)};
}

static void scan_edges(void *data, size_t begin, size_t end, uint32_t worker) {
    const scan *self = data;
    extent seen = self->by_worker[worker];
    uint64_t first = emst_weight_key(self->edges[0].length);
    for (const emst_edge *edge = self->edges + begin; edge < self->edges + end; edge++) {
        uint64_t key = emst_weight_key(edge->length);
        seen = merged(seen, (extent){key, key, key - first, EMST_MAX(edge->u, edge->v)});
    }
    self->by_worker[worker] = seen;
}

static emst_status refuse_first_bad_edge(emst_job *job, const emst_graph *graph) {
    for (size_t position = 0; position < graph->edge_count; position++) {
        emst_edge edge = graph->edges[position];
        if (EMST_MAX(edge.u, edge.v) >= graph->vertex_count)
            return EMST_FAIL(job->error, EMST_ERROR_ARGUMENT,
                             "edge %zu joins %u and %u, but there are only %u vertices", position,
                             edge.u, edge.v, graph->vertex_count);
        if (!isfinite(edge.length))
            return EMST_FAIL(job->error, EMST_ERROR_NOT_FINITE,
                             "the weight of edge %zu, between %u and %u, is not finite", position,
                             edge.u, edge.v);
    }
    return EMST_OK;
}

static unsigned bit_width(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static emst_coarsening coarsening_for(extent all) {
    unsigned width = bit_width(all.greatest_key - all.least_key);
    unsigned idle_bits = all.differences ? (unsigned)__builtin_ctzll(all.differences) : 0;
    unsigned shift = EMST_MAX(idle_bits, width > 32 ? width - 32 : 0);
    return (emst_coarsening){all.least_key, shift, 32 - (width - shift),
                             bit_width(all.greatest_end)};
}

emst_status emst_graph_scan(emst_job *job, const emst_graph *graph, emst_coarsening *coarsening) {
    scan self = {graph->edges, EMST_ALLOCATE(job->arena, extent, job->team->threads)};
    EMST_TRY(emst_job_memory_status(job));
    extent all = {.least_key = UINT64_MAX};
    for (uint32_t worker = 0; worker < job->team->threads; worker++)
        self.by_worker[worker] = all;
    EMST_TRY(emst_job_for(job, graph->edge_count, GRAIN, scan_edges, &self));
    for (uint32_t worker = 0; worker < job->team->threads; worker++)
        all = merged(all, self.by_worker[worker]);
    *coarsening = coarsening_for(all);
    bool is_sound = all.greatest_end < graph->vertex_count &&
                    all.least_key > emst_weight_key(-INFINITY) &&
                    all.greatest_key < emst_weight_key(INFINITY);
    return is_sound ? EMST_OK : refuse_first_bad_edge(job, graph);
}
