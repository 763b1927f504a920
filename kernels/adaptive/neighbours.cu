/* The neighbour pass. It runs in float32, which laptop cards do 32 to 64 times faster than double,
 * and runs again in double for the sites whose neighbours float32 cannot resolve. It decides no
 * edge: a wrong order among near ties changes only which candidates are listed. */
#include "adaptive/neighbours.cuh"

#include "adaptive/walk.cuh"
#include "shared/filter.h"

namespace emst_cuda::adaptive {
namespace {

constexpr uint32_t NEEDS_DOUBLE = EMST_NONE;
/* Offsets stay below 2^60, so no sum of squares overflows, and underflow begins far below. */
constexpr int OFFSET_EXPONENT = 60;
/* Float32 serves a site whose last neighbour is at least this many error margins away. */
constexpr float LEAST_MARGINS = 32;

/* Squared distances are compared as 32-bit keys, which round down. */
EMST_KERNEL_INLINE uint32_t key_of(float squared) {
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return bits;
}

EMST_KERNEL_INLINE uint32_t key_of(double squared) {
    return static_cast<uint32_t>(emst_double_bits(squared) >> 32);
}

EMST_KERNEL_INLINE float float_of(uint32_t key) {
    float squared;
    memcpy(&squared, &key, sizeof squared);
    return squared;
}

template <class Real, uint32_t D>
struct geometry {
    array<position<Real, D>> positions;
    array<box<Real, D>> boxes, cells;
};

/* Every site that it leaves off its list has a key no less than the last on it. */
template <class Real, uint32_t D>
struct nearest_search {
    geometry<Real, D> space;
    uint32_t own_site, distances = 0;
    box<Real, D> bounds;
    uint32_t keys[NEIGHBOURS];
    neighbour_list found;

    EMST_KERNEL nearest_search(geometry<Real, D> where, uint32_t site)
        : space(where), own_site(site), bounds{where.positions[site], where.positions[site]} {
        for (uint32_t i = 0; i < NEIGHBOURS; i++) {
            keys[i] = key_of(static_cast<Real>(INFINITY));
            found.sites[i] = EMST_NONE;
        }
    }

    EMST_KERNEL uint32_t last_key() const {
        return keys[NEIGHBOURS - 1];
    }

    EMST_KERNEL bool stops_at(Real gap) const {
        return key_of(gap) >= last_key();
    }

    EMST_KERNEL bool enters(uint32_t node) const {
        box<Real, D> other = space.boxes[node];
        Real sum = 0;
        for (uint32_t axis = 0; axis < D; axis++) {
            Real at = bounds.low.at[axis];
            Real step = at - fmin(fmax(at, other.low.at[axis]), other.high.at[axis]);
            sum += step * step;
        }
        return !stops_at(sum);
    }

    /* Unrolled, with constant indices, so that the list stays in registers. */
    EMST_KERNEL void insert(uint32_t key, uint32_t site) {
#pragma unroll
        for (uint32_t i = 0; i < NEIGHBOURS; i++) {
            uint32_t old_key = keys[i], old_site = found.sites[i];
            bool takes_place = key < old_key;
            keys[i] = takes_place ? key : old_key;
            found.sites[i] = takes_place ? site : old_site;
            key = takes_place ? old_key : key;
            site = takes_place ? old_site : site;
        }
    }

    EMST_KERNEL void scan(uint32_t begin, uint32_t end) {
        distances += end - begin;
#pragma unroll 1
        for (uint32_t site = begin; site < end; site++) {
            position<Real, D> other = space.positions[site];
            Real sum = 0;
            for (uint32_t axis = 0; axis < D; axis++) {
                Real step = bounds.low.at[axis] - other.at[axis];
                sum += step * step;
            }
            if (!stops_at(sum) && site != own_site)
                insert(key_of(sum), site);
        }
    }

    EMST_KERNEL_INLINE void run(const site_tree<D> &tree, tally work) {
        uint32_t leaf = tree.leaf_of[own_site];
        scan(tree.links[leaf].left, tree.links[leaf].right);
        uint32_t visits = walk<Real, D>(tree.links, space.boxes, space.cells, leaf).run(*this);
        work.count_work(own_site, visits, distances);
    }
};

/* The origin is the middle site, which outliers do not move far from the rest. */
template <uint32_t D>
struct float_frame {
    position<double, D> origin;
    double scale, inverse_scale;

    EMST_KERNEL position<float, D> offset(position<double, D> point) const {
        position<float, D> narrow;
        for (uint32_t axis = 0; axis < D; axis++)
            narrow.at[axis] = emst_filter_offset(point.at[axis], origin.at[axis], scale);
        return narrow;
    }

    EMST_KERNEL box<float, D> offset(box<double, D> wide) const {
        return {offset(wide.low), offset(wide.high)};
    }
};

template <uint32_t D>
array<float_frame<D>> choose_frame(session &gpu, site_tree<D> tree) {
    array<float_frame<D>> frame = gpu.allocate<float_frame<D>>(1);
    gpu.for_each(1, [=] EMST_KERNEL(uint32_t) {
        box<double, D> all = tree.boxes[tree.root[0]];
        double side = 0x1p-900;
        for (uint32_t axis = 0; axis < D; axis++)
            side = fmax(side, all.high.at[axis] - all.low.at[axis]);
        int exponent = OFFSET_EXPONENT - 1 - ilogb(side);
        frame[0] = {tree.positions[tree.site_count / 2], ldexp(1.0, exponent),
                    ldexp(1.0, -exponent)};
    });
    return frame;
}

/* Narrowing is monotonic, so each box still holds its sites, and each split still parts them. */
template <uint32_t D>
geometry<float, D> narrow(session &gpu, site_tree<D> tree, array<float_frame<D>> frame) {
    geometry<float, D> space{gpu.allocate<position<float, D>>(tree.site_count),
                             gpu.allocate<box<float, D>>(tree.node_count),
                             gpu.allocate<box<float, D>>(tree.node_count)};
    gpu.for_each(tree.site_count, [=] EMST_KERNEL(uint32_t site) {
        space.positions[site] = frame[0].offset(tree.positions[site]);
    });
    gpu.for_each(tree.node_count, [=] EMST_KERNEL(uint32_t node) {
        space.boxes[node] = frame[0].offset(tree.boxes[node]);
        space.cells[node] = frame[0].offset(tree.cells[node]);
    });
    return space;
}

/* Steps 1 and 2 of shared/filter.h, for a query at a distance m from the origin, give
 * t >= sqrt(f) (1 - 5 u) - 2 u' m. The margin is 3 u times the sum of the offsets' sizes, which is
 * at least m, plus more than underflow can lose. */
template <uint32_t D>
EMST_KERNEL_INLINE float error_margin(position<float, D> query) {
    float size = 0;
    for (uint32_t axis = 0; axis < D; axis++)
        size += fabsf(query.at[axis]);
    return size * 0x3p-24F + 0x1p-60F;
}

/* The factor covers the 5 u above, this arithmetic and the contract's own rounding. */
EMST_KERNEL_INLINE uint32_t bound_from_float(float distance, float margin, double inverse_scale) {
    double least = static_cast<double>((distance - margin) * (1 - 0x1p-20F)) * inverse_scale;
    return least < 0x1p-500 ? 0 : key_of(least * least);
}

template <uint32_t D>
struct float_pass {
    site_tree<D> tree;
    geometry<float, D> space;
    array<float_frame<D>> frame;
    candidates result;
    tally work;

    /* The leaf's parent holds a whole list, so its size foretells a search that is not worth it. */
    EMST_KERNEL bool is_too_fine(uint32_t site, float margin) const {
        uint32_t parent = tree.links[tree.leaf_of[site]].parent;
        if (parent == EMST_NONE)
            return false;
        box<float, D> around = space.boxes[parent];
        float side = 0;
        for (uint32_t axis = 0; axis < D; axis++)
            side = fmaxf(side, around.high.at[axis] - around.low.at[axis]);
        return side < 2 * LEAST_MARGINS * margin;
    }

    EMST_KERNEL void operator()(uint32_t site) const {
        nearest_search<float, D> search(space, site);
        float margin = error_margin(search.bounds.low);
        uint32_t bound = NEEDS_DOUBLE;
        if (!is_too_fine(site, margin)) {
            search.run(tree, work);
            result.lists[site] = search.found;
            float distance = sqrtf(float_of(search.last_key()));
            if (distance >= LEAST_MARGINS * margin)
                bound = bound_from_float(distance, margin, frame[0].inverse_scale);
        }
        result.unlisted_bounds[site] = bound;
    }
};

template <uint32_t D>
struct double_pass {
    site_tree<D> tree;
    candidates result;
    tally work;

    EMST_KERNEL void operator()(uint32_t site) const {
        if (result.unlisted_bounds[site] != NEEDS_DOUBLE)
            return;
        nearest_search<double, D> search({tree.positions, tree.boxes, tree.cells}, site);
        search.run(tree, work);
        result.lists[site] = search.found;
        result.unlisted_bounds[site] = search.last_key();
    }
};

} // namespace

template <uint32_t D>
candidates find_neighbours(session &gpu, const site_tree<D> &tree) {
    candidates result{gpu.allocate<neighbour_list>(tree.site_count),
                      gpu.allocate<uint32_t>(tree.site_count)};
    session::scope temporaries(gpu);
    array<float_frame<D>> frame = choose_frame(gpu, tree);
    tally work = gpu.neighbour_tally();
    gpu.for_each(tree.site_count,
                 float_pass<D>{tree, narrow(gpu, tree, frame), frame, result, work});
    gpu.for_each(tree.site_count, double_pass<D>{tree, result, work});
    return result;
}

template candidates find_neighbours(session &, const site_tree<2> &);
template candidates find_neighbours(session &, const site_tree<3> &);

} // namespace emst_cuda::adaptive
