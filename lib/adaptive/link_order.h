/* Puts a tile's links in the contract's order. */
#ifndef EMST_ADAPTIVE_LINK_ORDER_H
#define EMST_ADAPTIVE_LINK_ORDER_H

#include "adaptive/forest.h"

/* `order` gets the links' numbers in its low halves. `scratch` has room for 2 * count. */
void emst_order_links(const emst_index *index, const emst_link *links, uint32_t count,
                      uint64_t *order, emst_record *scratch);

#endif
