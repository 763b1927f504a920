#include "adaptive/labels.h"

static void start_bound(const emst_components *components, uint32_t number) {
    const emst_node *node = &components->forest->index->nodes[number];
    components->node_bound[number] =
        node->children
            ? emst_least_bound(components->node_bound + node->children, 2)
            : emst_least_bound(components->forest->bound + node->begin, node->end - node->begin);
}

void emst_start_labels(const emst_components *components, size_t number) {
    const emst_tile *tile = &components->forest->index->tiles[number];
    uint32_t *mixed = components->mixed_nodes + tile->first_node;
    for (uint32_t node = tile->end_node; node-- > tile->first_node;)
        start_bound(components, *mixed++ = node);
    start_bound(components, tile->root);
    components->mixed_count[number] = tile->end_node - tile->first_node;
}

static uint32_t label_of(const emst_components *components, const emst_node *node) {
    const uint32_t *fragments = components->forest->fragment + node->begin;
    uint32_t count = node->end - node->begin;
    if (node->children) {
        fragments = components->node_label + node->children;
        count = 2;
        if (fragments[0] == EMST_MIXED || fragments[1] == EMST_MIXED)
            return EMST_MIXED;
    }
    uint32_t component = components->of_fragment[fragments[0]];
    for (uint32_t i = count - 1; i > 0; i--)
        if (components->of_fragment[fragments[i]] != component)
            return EMST_MIXED;
    return component;
}

void emst_label_tile(const emst_components *components, size_t number) {
    const emst_index *index = components->forest->index;
    uint32_t *mixed = components->mixed_nodes + index->tiles[number].first_node, kept = 0;
    for (uint32_t i = 0; i < components->mixed_count[number]; i++) {
        uint32_t node = mixed[kept] = mixed[i];
        components->node_label[node] = label_of(components, &index->nodes[node]);
        kept += components->node_label[node] == EMST_MIXED;
    }
    components->mixed_count[number] = kept;
}

void emst_label_top(const emst_components *components) {
    const emst_index *index = components->forest->index;
    for (uint32_t node = index->top_end; node-- > EMST_ROOT;)
        components->node_label[node] = label_of(components, &index->nodes[node]);
}
