/* Builds the tree from the leaves up, in one kernel, after Apetrei (2014). */
#include "adaptive/tree.cuh"

namespace emst_cuda::adaptive {
namespace {

/* Collapses twins. Returns the cut after each site. */
template <uint32_t D>
array<uint32_t> make_sites(session &gpu, morton_order order, site_tree<D> &made) {
    emst_point_view points = gpu.points;
    array<uint32_t> site_of = made.site_of_place = gpu.allocate<uint32_t>(points.count);
    gpu.for_each(points.count, [=] EMST_KERNEL(uint32_t place) {
        site_of[place] = order.cuts[place] != morton_order::TWINS;
    });
    gpu.exclusive_scan(site_of, points.count);
    made.site_count = gpu.read(site_of.from(points.count - 1)) + 1;
    made.positions = gpu.allocate<position<double, D>>(made.site_count);
    made.first_place = gpu.allocate<uint32_t>(made.site_count + 1);
    made.rows = gpu.allocate<uint32_t>(made.site_count);
    array<uint32_t> cuts = gpu.allocate<uint32_t>(made.site_count);
    site_tree<D> tree = made;
    gpu.for_each(points.count, [=] EMST_KERNEL(uint32_t place) {
        uint32_t site = site_of[place];
        if (place == 0 || site_of[place - 1] != site) {
            tree.first_place[site] = place;
            tree.rows[site] = order.rows[place];
            tree.positions[site] = position_of_row<D>(points, order.rows[place]);
        }
        if (place + 1 == points.count)
            tree.first_place[site + 1] = points.count;
        else if (order.cuts[place] != morton_order::TWINS)
            cuts[site] = order.cuts[place];
    });
    return cuts;
}

/* Whether the subtree that splits after `site` is too large for a leaf. It reaches on both sides as
 * far as the cuts are deeper. */
EMST_KERNEL_INLINE bool ends_leaf(array<uint32_t> cuts, uint32_t site_count, uint32_t site) {
    if (site + 1 == site_count)
        return false;
    uint32_t cut = cuts[site], first = site, last = site + 1;
    while (last - first < LEAF_SITES && first > 0 && cuts[first - 1] > cut)
        first--;
    while (last - first < LEAF_SITES && last + 1 < site_count && cuts[last] > cut)
        last++;
    return last - first >= LEAF_SITES;
}

/* Gives each leaf its sites, and returns the cut of each inner node. */
template <uint32_t D>
array<uint32_t> make_leaves(session &gpu, array<uint32_t> site_cuts, site_tree<D> &made) {
    uint32_t site_count = made.site_count;
    array<uint32_t> leaf_of = made.leaf_of = gpu.allocate<uint32_t>(site_count);
    gpu.for_each(site_count, [=] EMST_KERNEL(uint32_t site) {
        leaf_of[site] = ends_leaf(site_cuts, site_count, site) ? 2 : 0;
    });
    gpu.exclusive_scan(leaf_of, site_count);
    made.node_count = gpu.read(leaf_of.from(site_count - 1)) + 1;
    array<node_links> links = made.links = gpu.allocate<node_links>(made.node_count);
    array<uint32_t> cuts = gpu.allocate<uint32_t>(made.node_count);
    gpu.for_each(site_count, [=] EMST_KERNEL(uint32_t site) {
        uint32_t leaf = leaf_of[site];
        bool is_last = site + 1 == site_count;
        if (site == 0 || leaf_of[site - 1] != leaf)
            links[leaf].left = site;
        if (is_last || leaf_of[site + 1] != leaf) {
            links[leaf].right = site + 1;
            if (!is_last)
                cuts[leaf + 1] = site_cuts[site];
        }
    });
    return cuts;
}

template <uint32_t D>
struct tree_builder {
    site_tree<D> tree;
    array<uint32_t> cuts;
    array<uint32_t> far_ends; /* by inner node: the outermost leaf of the child that came first */

    EMST_KERNEL static box<double, D> joined(box<double, D> a, box<double, D> b) {
        for (uint32_t axis = 0; axis < D; axis++) {
            a.low.at[axis] = fmin(a.low.at[axis], b.low.at[axis]);
            a.high.at[axis] = fmax(a.high.at[axis], b.high.at[axis]);
        }
        return a;
    }

    EMST_KERNEL uint32_t lower_site(uint32_t a, uint32_t b) const {
        return tree.rows[a] < tree.rows[b] ? a : b;
    }

    EMST_KERNEL void finish_leaf(uint32_t leaf) const {
        node_sites span{tree.links[leaf].left, tree.links[leaf].right, tree.links[leaf].left};
        box<double, D> bounds{tree.positions[span.begin], tree.positions[span.begin]};
        for (uint32_t site = span.begin + 1; site < span.end; site++) {
            bounds = joined(bounds, {tree.positions[site], tree.positions[site]});
            span.lowest = lower_site(span.lowest, site);
        }
        tree.links[leaf].axis = 0;
        tree.boxes[leaf] = bounds;
        tree.spans[leaf] = span;
    }

    EMST_KERNEL void finish_inner(uint32_t node) const {
        uint32_t left = tree.links[node].left, right = tree.links[node].right;
        node_sites first = tree.spans[left], second = tree.spans[right];
        tree.links[node].axis = cuts[node] & ((1U << morton_order::AXIS_BITS) - 1);
        tree.boxes[node] = joined(tree.boxes[left], tree.boxes[right]);
        tree.spans[node] = {first.begin, second.end, lower_site(first.lowest, second.lowest)};
    }

    /* A subtree's parent is the deeper of the two cuts beside it. The first child to arrive there
     * stops, and the second goes on, so no thread waits. The exchange releases what the first wrote
     * and acquires it for the second. */
    EMST_KERNEL void operator()(uint32_t thread) const {
        uint32_t node = 2 * thread, first = node, last = node;
        finish_leaf(node);
        while (first > 0 || last + 1 < tree.node_count) {
            bool is_left =
                first == 0 || (last + 1 < tree.node_count && cuts[last + 1] > cuts[first - 1]);
            uint32_t parent = is_left ? last + 1 : first - 1;
            tree.links[node].parent = parent;
            (is_left ? tree.links[parent].left : tree.links[parent].right) = node;
            uint32_t far_end = device_atomic<uint32_t>(far_ends[parent])
                                   .exchange(is_left ? first : last, cuda::memory_order_acq_rel);
            if (far_end == EMST_NONE)
                return;
            first = is_left ? first : far_end;
            last = is_left ? far_end : last;
            node = parent;
            finish_inner(node);
        }
        tree.links[node].parent = EMST_NONE;
        tree.root[0] = node;
    }
};

/* A face of a cell touches the other child of the nearest ancestor that splits on that side. */
template <uint32_t D>
void find_cells(session &gpu, site_tree<D> tree) {
    gpu.for_each(tree.node_count, [=] EMST_KERNEL(uint32_t node) {
        box<double, D> own = tree.boxes[node], all = tree.boxes[tree.root[0]], cell;
        uint32_t open_faces = 0; /* bits 2a and 2a + 1 are the low and high face of axis a */
        for (uint32_t axis = 0; axis < D; axis++) {
            cell.low.at[axis] = -INFINITY;
            cell.high.at[axis] = INFINITY;
            open_faces |= (own.low.at[axis] > all.low.at[axis] ? 1U : 0U) << 2 * axis;
            open_faces |= (own.high.at[axis] < all.high.at[axis] ? 2U : 0U) << 2 * axis;
        }
        tree.cells[node] = cell;
        for (uint32_t child = node, up = tree.links[node].parent; open_faces && up != EMST_NONE;) {
            node_links split = tree.links[up];
            uint32_t axis = split.axis, face = (child == split.left ? 2U : 1U) << 2 * axis;
            if ((open_faces & face) && child == split.left)
                tree.cells[node].high.at[axis] = tree.boxes[split.right].low.at[axis];
            else if (open_faces & face)
                tree.cells[node].low.at[axis] = tree.boxes[split.left].high.at[axis];
            open_faces &= ~face;
            child = up;
            up = split.parent;
        }
    });
}

template <uint32_t D>
void assign_groups(session &gpu, site_tree<D> tree) {
    gpu.for_each(tree.site_count, [=] EMST_KERNEL(uint32_t site) {
        uint32_t group = tree.leaf_of[site];
        for (uint32_t up = tree.links[group].parent;
             up != EMST_NONE && tree.spans[up].end - tree.spans[up].begin <= GROUP_SITES;
             up = tree.links[up].parent)
            group = up;
        tree.group_of[site] = group;
    });
}

} // namespace

template <uint32_t D>
site_tree<D> build_tree(session &gpu, morton_order order) {
    site_tree<D> tree{};
    array<uint32_t> cuts = make_leaves(gpu, make_sites(gpu, order, tree), tree);
    tree.boxes = gpu.allocate<box<double, D>>(tree.node_count);
    tree.cells = gpu.allocate<box<double, D>>(tree.node_count);
    tree.spans = gpu.allocate<node_sites>(tree.node_count);
    tree.group_of = gpu.allocate<uint32_t>(tree.site_count);
    tree.root = gpu.allocate<uint32_t>(1);
    session::scope temporaries(gpu);
    gpu.for_each(tree.node_count / 2 + 1,
                 tree_builder<D>{tree, cuts, gpu.allocate_filled<uint32_t>(tree.node_count, 0xFF)});
    find_cells(gpu, tree);
    assign_groups(gpu, tree);
    return tree;
}

template site_tree<2> build_tree(session &, morton_order);
template site_tree<3> build_tree(session &, morton_order);

} // namespace emst_cuda::adaptive
