/* One view of the points and some of the tree's edges. Sparse views are Cairo strokes. In dense
 * ones most edges are shorter than a pixel, so their ink is summed into an image: that is quick,
 * shows density, and keeps an SVG small. */
#ifndef EMST_PICTURE_PANEL_H
#define EMST_PICTURE_PANEL_H

#include "picture/projection.h"

#include <cairo.h>

/* A point's pen is its colour. The pens from EMST_PEN_FIRST_GROUP tell groups apart. */
enum { EMST_PEN_NOISE, EMST_PEN_PLAIN, EMST_PEN_FIRST_GROUP, EMST_PEN_COUNT = 63 };

typedef struct emst_colour {
    float red, green, blue;
} emst_colour;

emst_colour emst_pen_colour(unsigned pen);

typedef struct emst_panel {
    const emst_place *places;
    const uint8_t *pens;
    size_t count;
    const emst_edge *edges; /* each is drawn with the pen of its end u */
    size_t edge_count;
    int width, height;       /* in pixels */
    double left, top, scale; /* from a place to a pixel */
    double period;           /* in pixels */
} emst_panel;

typedef struct emst_segment {
    double x0, y0, x1, y1;
} emst_segment;

/* An edge that crosses a map's seam is two segments, each of which leaves the panel. A point is
 * the segment from u to u. Returns how many were written. */
static inline int emst_segments_of(const emst_panel *panel, uint32_t u, uint32_t v,
                                   emst_segment segments[2]) {
    emst_place a = panel->places[u], b = panel->places[v];
    segments[0] = (emst_segment){panel->left + panel->scale * a.x, panel->top + panel->scale * a.y,
                                 panel->left + panel->scale * b.x, panel->top + panel->scale * b.y};
    double run = segments[0].x1 - segments[0].x0;
    if (fabs(run) <= panel->period / 2)
        return 1;
    segments[1] = segments[0];
    segments[0].x1 -= copysign(panel->period, run);
    segments[1].x0 += copysign(panel->period, run);
    return 2;
}

/* These draw at the origin of `cairo`, and set arena->failed when out of memory. */
void emst_draw_panel(cairo_t *cairo, const emst_panel *panel, emst_arena *arena);
void emst_draw_ink(cairo_t *cairo, const emst_panel *panel, double line_width, emst_arena *arena);

/* Draws the main branches of a spanning tree over its panel, the heavier the more points they lead
 * to. Without them a large tree is an even grey. */
void emst_draw_branches(cairo_t *cairo, const emst_panel *panel, emst_arena *arena);

#endif
