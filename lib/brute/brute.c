/* Quadratic Prim in linear memory. */
#include "core/dispatch.h"
#include "core/edges.h"

static emst_status find_cores(emst_job *job, double *squared_core) {
    uint32_t count = job->points.count;
    emst_record *row = EMST_ALLOCATE(job->arena, emst_record, 2 * (size_t)count);
    EMST_TRY(emst_job_memory_status(job));
    for (uint32_t u = 0; u < count; u++) {
        for (uint32_t v = 0; v < count; v++)
            row[v] = emst_edge_record(emst_squared_length_of_rows(&job->points, u, v), u, v);
        emst_sort_records_into(row, row + count, count);
        squared_core[u] = emst_bits_double(row[count + job->options.min_samples - 1].major);
        if (job->options.core_distances)
            job->options.core_distances[u] = sqrt(squared_core[u]);
    }
    return EMST_OK;
}

emst_status emst_solve_brute(emst_job *job) {
    uint32_t count = job->points.count;
    double *core = EMST_ALLOCATE(job->arena, double, count);
    emst_edge_rank *best = EMST_ALLOCATE(job->arena, emst_edge_rank, count);
    uint32_t *outside = EMST_ALLOCATE(job->arena, uint32_t, count);
    EMST_TRY(emst_job_memory_status(job));
    for (uint32_t i = 0; i < count; i++) {
        core[i] = 0;
        outside[i] = i;
        best[i] = (emst_edge_rank){INFINITY, INFINITY, 0};
    }
    if (job->options.min_samples > 1)
        EMST_TRY(find_cores(job, core));
    EMST_TRY(emst_job_phase(job, "Prim", 0.99));
    for (uint32_t left = count - 1, newest = left; left > 0; left--) {
        uint32_t next = 0;
        for (uint32_t i = 0; i < left; i++) {
            double squared = emst_squared_length_of_rows(&job->points, newest, outside[i]);
            emst_edge_rank edge = {emst_squared_reach(squared, core[newest], core[outside[i]]),
                                   squared, emst_edge_ends(newest, outside[i])};
            if (emst_rank_precedes(edge, best[i]))
                best[i] = edge;
            if (emst_rank_precedes(best[i], best[next]))
                next = i;
        }
        emst_edge_records(job)[left - 1] =
            (emst_record){best[next].ends, emst_double_bits(best[next].squared_reach)};
        newest = outside[next];
        outside[next] = outside[left - 1];
        best[next] = best[left - 1];
        EMST_TRY(emst_job_poll(job, 1 - (double)left / count));
    }
    return emst_finish_edges(job);
}
