/* The candidate edges: each site's nearest few, and a lower bound on its edges to all others. */
#ifndef EMST_ADAPTIVE_NEIGHBOURS_CUH
#define EMST_ADAPTIVE_NEIGHBOURS_CUH

#include "adaptive/tree.cuh"

namespace emst_cuda::adaptive {

constexpr uint32_t NEIGHBOURS = 8;

/* In no promised order, and EMST_NONE where there are too few sites. */
struct alignas(16) neighbour_list {
    uint32_t sites[NEIGHBOURS];
};

struct candidates {
    array<neighbour_list> lists;
    array<uint32_t> unlisted_bounds; /* the high word of a double, which rounds it down */

    /* No site that is not on the list has a lesser squared length. */
    EMST_KERNEL double unlisted_bound(uint32_t site) const {
        return emst_bits_double(uint64_t{unlisted_bounds[site]} << 32);
    }
};

template <uint32_t D>
candidates find_neighbours(session &gpu, const site_tree<D> &tree);

} // namespace emst_cuda::adaptive
#endif
