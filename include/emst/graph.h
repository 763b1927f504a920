/* Boruvka's algorithm on a weighted edge list. */
#ifndef EMST_GRAPH_H
#define EMST_GRAPH_H

#include <emst/emst.h>

#define EMST_MAX_GRAPH_EDGES 4000000000

#ifdef __cplusplus
extern "C" {
#endif

/* The caller provides the arrays, each with room for the lesser of vertex_count - 1 and
 * edge_count entries. The call fills them and the counts. */
typedef struct emst_spanning_forest {
    size_t size;
    emst_edge *edges;    /* u < v, sorted in the order below */
    uint32_t *rounds;    /* optional: the round in which each edge joined, from 1 */
    uint32_t *positions; /* optional: where each edge stands in the input */
    size_t edge_count;
    size_t tree_count;    /* an isolated vertex is a tree */
    uint32_t round_count; /* at most ceil(log2 vertex_count) */
} emst_spanning_forest;
#define EMST_SPANNING_FOREST_INIT EMST_SIZED_INIT(emst_spanning_forest)

/* Finds the minimum spanning forest of an undirected graph on the vertices 0 to vertex_count - 1.
 *
 * Each edge's `length` is its weight: any finite number, zero and negative ones too. Its ends may
 * come in either order. Loops are ignored, and parallel edges are allowed. Edges are ordered by
 * (weight, lower end, higher end, position in the input), which makes the forest unique whatever
 * the number of threads. In each round, every tree takes its first outgoing edge in that order.
 *
 * Of `options`, which may be NULL, the call uses threads, progress, context and statistics. It runs
 * on the CPU.
 *
 * Errors: EMST_ERROR_ARGUMENT for an end out of range and EMST_ERROR_NOT_FINITE for a weight, both
 * naming the edge; EMST_ERROR_LIMIT past EMST_MAX_POINTS vertices or EMST_MAX_GRAPH_EDGES;
 * EMST_ERROR_UNSUPPORTED for EMST_DEVICE_CUDA or min_samples above 1; EMST_ERROR_MEMORY;
 * EMST_CANCELLED.
 *
 * Cost: O(E log V) time; working memory is 16 bytes an edge and 32 a vertex. */
EMST_API emst_status emst_graph_forest(const emst_edge *edges, size_t edge_count,
                                       size_t vertex_count, const emst_options *options,
                                       emst_spanning_forest *forest, emst_error *error);

#ifdef __cplusplus
}
#endif
#endif
