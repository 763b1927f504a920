/* A sharper bound than the gap between boxes, for small nodes that are far apart: the gap between
 * their points' projections on the line through their centres.
 *
 * Boxes around a slanted line or surface stick out of it. Between two that run side by side, such
 * as concentric circles, that leaves each leaf in reach of hundreds of others. */
#ifndef EMST_ADAPTIVE_SEPARATION_H
#define EMST_ADAPTIVE_SEPARATION_H

#include "adaptive/index.h"

/* The bound reads every point of both nodes. */
enum { EMST_MOST_PROJECTED_POINTS = 1024 };

/* Whether it is worth trying. `spans` is the sum of emst_box_span over both. */
EMST_SHARED_HOT bool emst_separation_applies(const emst_index *index, uint32_t a, uint32_t b,
                                             double spans, double squared_gap) {
    const emst_node *nodes = index->nodes;
    return spans * spans < squared_gap * index->dimensions * index->dimensions &&
           nodes[a].end - nodes[a].begin + nodes[b].end - nodes[b].begin <=
               EMST_MOST_PROJECTED_POINTS;
}

/* At most the squared length between any point of one node and any of the other. */
double emst_squared_separation(const emst_index *index, emst_least_projection *least_projection,
                               uint32_t a, uint32_t b);

#endif
