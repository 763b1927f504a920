/* Labels the tree's nodes with their components, so that searches can skip whole subtrees. A node
 * that is not mixed never is again, so each round looks only at those that were. */
#ifndef EMST_ADAPTIVE_LABELS_H
#define EMST_ADAPTIVE_LABELS_H

#include "adaptive/components.h"

/* Takes every node of the tile for mixed, and gives it the least bound of its points. */
void emst_start_labels(const emst_components *components, size_t tile);

void emst_label_tile(const emst_components *components, size_t tile);

/* The tiles' roots and their ancestors, once every tile is labelled. */
void emst_label_top(const emst_components *components);

#endif
