#include "adaptive/separation.h"

/* For any vector u, |p - q| >= u.(q - p) / |u|. A projection u.(x - origin) is computed to within
 * (d + 2) 2^-53 |u| |x - origin|, and |x - origin| <= |u| + spans. With d <= 30 the two together
 * are off by under 2^-47 |u| (|u| + spans); the rest of the allowance covers the later steps and
 * the contract's own rounding. */
#define ALLOWANCE 0x1p-45
#define LEAST_SAFE_SQUARE 0x1p-900

static double project(const emst_index *index, emst_least_projection *least_projection,
                      uint32_t node, const double *origin, const double *direction) {
    const emst_node *points = &index->nodes[node];
    return least_projection(origin, direction, index->coordinates + points->begin, index->stride,
                            index->dimensions, points->end - points->begin);
}

double emst_squared_separation(const emst_index *index, emst_least_projection *least_projection,
                               uint32_t a, uint32_t b) {
    uint32_t dimensions = index->dimensions;
    const double *from = emst_index_box(index, a, dimensions);
    const double *to = emst_index_box(index, b, dimensions);
    double forward[EMST_MAX_TREE_DIMENSIONS], backward[EMST_MAX_TREE_DIMENSIONS], squared_norm = 0;
    for (uint32_t low = 0, high = dimensions; low < dimensions; low++, high++) {
        forward[low] = ((to[low] - from[low]) + (to[high] - from[high])) / 2;
        backward[low] = -forward[low];
        squared_norm += forward[low] * forward[low];
    }
    if (squared_norm < LEAST_SAFE_SQUARE)
        return 0;
    double norm = sqrt(squared_norm);
    double spans = emst_box_span(from, dimensions) + emst_box_span(to, dimensions);
    double apart = (project(index, least_projection, b, from, forward) +
                    project(index, least_projection, a, from, backward)) /
                       norm -
                   ALLOWANCE * (norm + spans);
    return apart > 0 ? apart * apart : 0;
}
