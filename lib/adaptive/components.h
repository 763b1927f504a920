/* The state of the Boruvka rounds. A component is a set of fragments, named by one of them. */
#ifndef EMST_ADAPTIVE_COMPONENTS_H
#define EMST_ADAPTIVE_COMPONENTS_H

#include "adaptive/forest.h"

#include <sched.h>

/* The first edge known to leave a component. Writers hold the lock and store `weight` last.
 * Readers load it first and take no lock: whatever mixture they see, an edge exists that precedes
 * all they rule out. */
typedef struct emst_exit {
    _Atomic double weight, squared;
    uint32_t inside, outside; /* points */
    atomic_bool locked;
} emst_exit;

typedef struct emst_component_state {
    atomic_uint hook;         /* the component that it merges into, or itself */
    atomic_uint size;         /* in fragments */
    _Atomic emst_bound bound; /* holds for each of its points */
} emst_component_state;

/* A node whose points are in several components. Any other is labelled with a fragment of its. */
#define EMST_MIXED EMST_NONE

typedef struct emst_components {
    emst_forest *forest;
    uint32_t *of_fragment;
    emst_exit *exits;
    emst_component_state *states;
    /* One component may sit a round out, as the others' edges still halve the count. The largest
     * has the most searching to do. */
    uint32_t resting;
    uint32_t *node_label;
    emst_bound *node_bound; /* holds for each of the node's points */
    /* Each tile's descendants that are mixed, children first, stored from its first_node. */
    uint32_t *mixed_nodes, *mixed_count;
} emst_components;

EMST_SHARED_HOT uint32_t emst_component_of(const emst_components *components, uint32_t point) {
    return components->of_fragment[components->forest->fragment[point]];
}

EMST_SHARED_HOT double emst_exit_weight(const emst_exit *exit) {
    return atomic_load_explicit(&exit->weight, memory_order_acquire);
}

/* False if every edge of at least this weight and squared length comes after the exit. */
EMST_SHARED_HOT bool emst_may_precede(const emst_exit *exit, double weight, double squared) {
    double known = emst_exit_weight(exit);
    return weight < known ||
           (weight == known &&
            squared <= atomic_load_explicit(&exit->squared, memory_order_relaxed));
}

static inline emst_link emst_exit_link(const emst_exit *exit) {
    return (emst_link){atomic_load_explicit(&exit->squared, memory_order_relaxed), exit->inside,
                       exit->outside};
}

/* `link.a` is inside the exit's component. */
EMST_SHARED_HOT void emst_offer_exit(const emst_index *index, emst_exit *exit, emst_link link,
                                     double weight) {
    if (!emst_may_precede(exit, weight, link.squared))
        return;
    while (atomic_exchange_explicit(&exit->locked, true, memory_order_acquire))
        while (atomic_load_explicit(&exit->locked, memory_order_relaxed))
            sched_yield();
    if (weight < emst_exit_weight(exit) ||
        emst_rank_precedes(emst_link_rank(index, link),
                           emst_link_rank(index, emst_exit_link(exit)))) {
        exit->inside = link.a;
        exit->outside = link.b;
        atomic_store_explicit(&exit->squared, link.squared, memory_order_relaxed);
        atomic_store_explicit(&exit->weight, weight, memory_order_release);
    }
    atomic_store_explicit(&exit->locked, false, memory_order_release);
}

/* Offers a link to the components of both its ends. */
EMST_SHARED_HOT void emst_offer_link(const emst_components *components, emst_link link,
                                     double weight, uint32_t of_a, uint32_t of_b) {
    const emst_index *index = components->forest->index;
    emst_offer_exit(index, &components->exits[of_a], link, weight);
    emst_offer_exit(index, &components->exits[of_b], (emst_link){link.squared, link.b, link.a},
                    weight);
}

#endif
