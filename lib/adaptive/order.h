/* The first half of building the index: Morton order, with twins collapsed. */
#ifndef EMST_ADAPTIVE_ORDER_H
#define EMST_ADAPTIVE_ORDER_H

#include "adaptive/index.h"

/* How many halvings of space it takes to part a point from the one before it. Within the points
 * of a tree node the least is unique, and is where the node splits. */
typedef int16_t emst_level;

/* Sets the index's points and rows, and `levels`, which has an entry for each input row. */
emst_status emst_order_points(emst_job *job, emst_index *index, emst_level *levels);

#endif
