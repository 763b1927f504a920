/* Builds the oriented boxes from the leaves up. A node's frame comes from a few of its sites, and
 * its extents from its children's. A poor frame costs time and never an edge. */
#include "adaptive/oriented.cuh"

namespace emst_cuda::adaptive {
namespace {

constexpr uint32_t NORMAL_TRIALS = 6;

/* The first axis stands in for a vector too short to square. */
template <uint32_t D>
EMST_KERNEL_INLINE position<double, D> unit(position<double, D> vector) {
    double squared = dot(vector, vector);
    if (squared < LEAST_ORIENTED_SQUARE)
        return {{1}};
    double scale = 1 / sqrt(squared);
    for (uint32_t axis = 0; axis < D; axis++)
        vector.at[axis] *= scale;
    return vector;
}

/* A unit vector at right angles to `along`, and to `normal` unless that is mere rounding. A cross
 * product is only that exact when it is not short. */
EMST_KERNEL_INLINE position<double, 3> across(position<double, 3> along,
                                              position<double, 3> normal) {
    position<double, 3> found = cross(normal, along);
    if (dot(found, found) < 0.25)
        found = fabs(along.at[0]) < 0.7 ? cross({{1, 0, 0}}, along) : cross({{0, 1, 0}}, along);
    return unit(found);
}

EMST_KERNEL_INLINE interval joined(interval a, interval b) {
    return {fmin(a.low, b.low), fmax(a.high, b.high)};
}

template <uint32_t D>
struct oriented_builder {
    site_tree<D> tree;
    oriented_boxes<D> oriented;
    array<uint32_t> demand;
    uint32_t least_demand;

    EMST_KERNEL interval project_leaf(uint32_t leaf, position<double, D> origin,
                                      position<double, D> direction) const {
        interval all{HUGE_VAL, -HUGE_VAL};
        for (uint32_t site = tree.links[leaf].left; site < tree.links[leaf].right; site++)
            all = joined(all, project(tree.positions[site], origin, direction));
        return all;
    }

    /* The upright box keeps the extents, and so their errors, from growing level by level. */
    EMST_KERNEL interval project_child(uint32_t child, position<double, D> origin,
                                       position<double, D> direction) const {
        if (is_leaf(child))
            return project_leaf(child, origin, direction);
        interval slanted = project(oriented.placed(tree, child), origin, direction);
        interval upright = project(tree.boxes[child], origin, direction);
        return {fmax(slanted.low, upright.low), fmin(slanted.high, upright.high)};
    }

    /* The normal of the widest of a few triangles on `along`, as a thin one says little. */
    EMST_KERNEL position<double, 3> normal(node_sites span, position<double, 3> along) const {
        position<double, 3> widest{};
#pragma unroll 1
        for (uint32_t trial = 1; trial < NORMAL_TRIALS; trial++) {
            uint32_t site = span.begin + trial * ((span.end - span.begin) / NORMAL_TRIALS);
            position<double, 3> found =
                cross(along, difference(tree.positions[site], tree.positions[span.begin]));
            if (dot(found, found) > dot(widest, widest))
                widest = found;
        }
        return unit(widest);
    }

    /* Morton order starts and ends at about opposite corners. */
    EMST_KERNEL void choose_frame(uint32_t node) const {
        node_sites span = tree.spans[node];
        position<double, D> along =
            unit(difference(tree.positions[span.end - 1], tree.positions[span.begin]));
        oriented.of(node).directions[0] = along;
        if constexpr (D == 3)
            oriented.of(node).directions[1] = across(along, normal(span, along));
    }

    EMST_KERNEL void find_extents(uint32_t node) const {
        box<double, D> upright = tree.boxes[node];
        double margin = 0;
        for (uint32_t axis = 0; axis < D; axis++)
            margin += ORIENTED_ALLOWANCE * (upright.high.at[axis] - upright.low.at[axis]);
#pragma unroll 1
        for (uint32_t index = 0; index < D; index++) {
            position<double, D> direction = oriented.of(node).direction(index);
            interval both = joined(project_child(tree.links[node].left, upright.low, direction),
                                   project_child(tree.links[node].right, upright.low, direction));
            oriented.of(node).extents[index] = {both.low - margin, both.high + margin};
        }
    }

    /* The second child to arrive goes on, and acquires what the first released. The root is reached
     * last, when every thread has read `are_built`. */
    EMST_KERNEL void operator()(uint32_t thread) const {
        if (demand[0] < least_demand || oriented.are_built[0])
            return;
        for (uint32_t node = 2 * thread; (node = tree.links[node].parent) != EMST_NONE;) {
            if (device_atomic<uint32_t>(oriented.arrivals[node / 2])
                    .fetch_add(1, cuda::memory_order_acq_rel) == 0)
                return;
            choose_frame(node);
            find_extents(node);
        }
        oriented.are_built[0] = true;
    }
};

} // namespace

template <uint32_t D>
oriented_boxes<D> reserve_oriented_boxes(session &gpu, const site_tree<D> &tree) {
    uint32_t count = tree.node_count / 2;
    array<uint32_t> words = gpu.allocate_filled<uint32_t>(count + 1, 0);
    return {gpu.allocate<oriented_box<D>>(count), words, words.from(count)};
}

template <uint32_t D>
void build_oriented_boxes(session &gpu, const site_tree<D> &tree, oriented_boxes<D> oriented,
                          array<uint32_t> demand, uint32_t least_demand) {
    gpu.for_each(tree.node_count / 2 + 1,
                 oriented_builder<D>{tree, oriented, demand, least_demand});
}

template oriented_boxes<2> reserve_oriented_boxes(session &, const site_tree<2> &);
template oriented_boxes<3> reserve_oriented_boxes(session &, const site_tree<3> &);
template void build_oriented_boxes(session &, const site_tree<2> &, oriented_boxes<2>,
                                   array<uint32_t>, uint32_t);
template void build_oriented_boxes(session &, const site_tree<3> &, oriented_boxes<3>,
                                   array<uint32_t>, uint32_t);

} // namespace emst_cuda::adaptive
