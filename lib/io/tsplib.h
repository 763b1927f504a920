/* TSPLIB95 files (Reinelt, 1995), .vrp too. */
#ifndef EMST_IO_TSPLIB_H
#define EMST_IO_TSPLIB_H

#include "io/array.h"
#include "io/edges.h"

#define EMST_TSPLIB_EARTH_RADIUS 6378.388

typedef enum emst_weight_type {
    EMST_WEIGHT_NONE,
    EMST_WEIGHT_EUC_2D,
    EMST_WEIGHT_EUC_3D,
    EMST_WEIGHT_CEIL_2D,
    EMST_WEIGHT_ATT,
    EMST_WEIGHT_GEO,
    EMST_WEIGHT_EXPLICIT
} emst_weight_type;

bool emst_is_tsplib(const emst_reader *reader);

emst_status emst_tsplib_points(emst_reader *reader, emst_array *points, emst_weight_type *type);

emst_status emst_tsplib_matrix(emst_reader *reader, emst_edge_list *list);

/* The degrees that GEO's degrees.minutes stand for, with its rounded value of pi. */
double emst_tsplib_degrees(double coordinate);

/* The whole-number distance between two points, as the file writes them. */
double emst_tsplib_distance(emst_weight_type type, const double *a, const double *b);

#endif
