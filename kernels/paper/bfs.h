/* The two-direction BFS with a thread a vertex. Down from the root, which may be any vertex, each
 * vertex learns its parent and counts its children. Up from the leaves, a vertex whose children
 * have all reported takes the first of their candidates and its own, and reports to its parent.
 *
 * Trees are thousands of levels deep. So a thread goes down many levels before it leaves the rest
 * to the next frontier, and the way up is one launch, in which the last child to report carries on
 * for its parent. No thread ever waits for another. */
#ifndef EMST_PAPER_BFS_H
#define EMST_PAPER_BFS_H

#include "paper/reduce.h"

/* A thread's own queue, and the vertices that it visits for each that it takes from a frontier. */
enum { EMST_DESCENT_QUEUE = 16, EMST_DESCENT_VISITS = 64 };

typedef struct emst_bfs_vertex {
    uint32_t parent, level;
    uint32_t waiting; /* children that have not reported */
    uint32_t best;    /* the point with the first candidate of the subtree */
} emst_bfs_vertex;

typedef struct emst_frontier {
    uint32_t *points, *count;
} emst_frontier;

/* Takes the next link off a copy of a vertex's links; EMST_NONE after the last. */
EMST_SHARED_HOT uint32_t emst_take_link(const emst_paper *s, emst_links *links) {
    uint32_t to = links->to[0];
    for (uint32_t i = 0; i < EMST_NEAR_LINKS; i++)
        links->to[i] = i + 1 < EMST_NEAR_LINKS ? links->to[i + 1] : EMST_NONE;
    if (to == EMST_NONE && links->more != EMST_NONE) {
        to = s->spare_links[links->more].to;
        links->more = s->spare_links[links->more].more;
    }
    return to;
}

EMST_SHARED_HOT void emst_extend_frontier(emst_frontier frontier, uint32_t point) {
    frontier.points[EMST_ADD(frontier.count, 1U)] = point;
}

EMST_SHARED_HOT void emst_reach_vertex(emst_bfs_vertex *vertex, uint32_t parent, uint32_t level) {
    vertex->parent = parent;
    vertex->level = level;
}

/* Goes down from a vertex that has been reached. What it reaches but does not visit joins `next`.
 */
EMST_SHARED_HOT void emst_descend(const emst_paper *s, emst_bfs_vertex *vertices, uint32_t start,
                                  emst_frontier next) {
    uint32_t queue[EMST_DESCENT_QUEUE], visited = 0, queued = 1;
    queue[0] = start;
    while (visited < queued) {
        uint32_t point = queue[visited++ % EMST_DESCENT_QUEUE], children = 0;
        uint32_t parent = vertices[point].parent, level = vertices[point].level;
        emst_links links = s->links[point];
        for (uint32_t child; (child = emst_take_link(s, &links)) != EMST_NONE;) {
            if (child == parent)
                continue;
            children++;
            emst_reach_vertex(&vertices[child], point, level + 1);
            if (queued < EMST_DESCENT_VISITS && queued - visited < EMST_DESCENT_QUEUE)
                queue[queued++ % EMST_DESCENT_QUEUE] = child;
            else
                emst_extend_frontier(next, child);
        }
        vertices[point].waiting = children;
    }
}

EMST_SHARED_HOT void emst_descend_from_root(const emst_paper *s, emst_bfs_vertex *vertices,
                                            uint32_t root, emst_frontier next) {
    emst_reach_vertex(&vertices[root], EMST_NONE, 1);
    emst_descend(s, vertices, root, next);
}

/* Does nothing unless `point` is a leaf. That is read from the links, as `waiting` changes. */
EMST_SHARED_HOT void emst_ascend(const emst_paper *s, emst_bfs_vertex *vertices, uint32_t point,
                                 uint64_t *depth) {
    if (s->links[point].to[vertices[point].parent != EMST_NONE] != EMST_NONE)
        return;
    emst_raise_word(depth, vertices[point].level);
    for (;;) {
        uint32_t parent = vertices[point].parent, best = point;
        emst_links links = s->links[point];
        for (uint32_t child; (child = emst_take_link(s, &links)) != EMST_NONE;)
            if (child != parent && emst_candidate_precedes(s, vertices[child].best, best))
                best = vertices[child].best;
        if (parent == EMST_NONE) {
            emst_declare_winner(s, best);
            return;
        }
        vertices[point].best = best;
        /* This is what makes every child's `best` visible to the thread that carries on. */
        if (EMST_COUNT_DOWN(&vertices[parent].waiting) != 1)
            return;
        point = parent;
    }
}

#endif
