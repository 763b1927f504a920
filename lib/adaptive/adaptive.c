/* The adaptive engine on the CPU. docs/adaptive.md explains the design. */
#include "adaptive/forest.h"
#include "adaptive/tuning.h"
#include "core/dispatch.h"

static emst_status find_edges(emst_job *job, emst_index *index) {
    double clock = emst_now();
    if (job->options.min_samples > 1) {
        EMST_TRY(emst_job_phase(job, "core distances", 0.35));
        EMST_TRY(emst_find_cores(job, index));
    }
    emst_forest forest;
    EMST_TRY(emst_job_phase(job, "neighbours", 0.75));
    EMST_TRY(emst_grow_fragments(job, index, &forest));
    job->statistics.neighbour_seconds = emst_lap(&clock);
    return emst_join_fragments(job, &forest);
}

emst_status emst_solve_adaptive(emst_job *job) {
    size_t count = job->points.count, dimensions = job->points.dimensions;
    if (dimensions > EMST_MAX_TREE_DIMENSIONS)
        return emst_solve_brute(job);
    double clock = emst_now();
    job->team->threads = (uint32_t)EMST_MIN(job->team->threads, 1 + count * dimensions / 2048);
    emst_arena_reserve(job->arena, count * (48 + 20 * dimensions));
    emst_arena_mark mark = job->arena->top;
    emst_index index;
    EMST_TRY(emst_job_phase(job, "index", 0.15));
    EMST_TRY(emst_build_index(job, &index));
    job->statistics.index_seconds = emst_lap(&clock);
    EMST_TRY(find_edges(job, &index));
    emst_arena_release(job->arena, mark);
    return emst_finish_edges(job);
}
