/* Boruvka's rounds: search, reduce, merge. Only the number of components returns to the host. */
#include "adaptive/forest.cuh"

namespace emst_cuda::adaptive {
namespace {

/* Smaller components have hardly ever used up their candidates. */
constexpr uint32_t LEAST_MEAN_SIZE_TO_SEED = 8;

/* By component. */
struct winners {
    array<uint64_t> squared, ends; /* the second and third keys of its best edge */
    array<uint32_t> targets;       /* the component at the other end */
};

template <uint32_t D>
forest<D> plant_forest(session &gpu, site_tree<D> tree, candidates listed) {
    uint32_t count = tree.site_count;
    forest<D> state{tree,
                    listed,
                    count,
                    {},
                    gpu.allocate<uint32_t>(count),
                    gpu.allocate_filled<uint32_t>(count, 0xFF),
                    gpu.allocate<double>(count),
                    gpu.allocate<double>(count),
                    {gpu.allocate<uint32_t>(count), gpu.allocate<uint32_t>(1)},
                    gpu.allocate<uint64_t>(count),
                    gpu.allocate_filled<double>(tree.node_count, 0),
                    reserve_oriented_boxes(gpu, tree)};
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t site) {
        state.labels[site] = state.choosers.items[site] = site;
        state.floors[site] = fmax(listed.unlisted_bound(site), tree.core(site));
        if (site == 0)
            state.choosers.length[0] = count;
    });
    return state;
}

/* Replaces each choice that is no longer foreign by the best candidate that is. */
template <uint32_t D>
struct renew_choice {
    forest<D> state;

    EMST_KERNEL uint32_t choose(uint32_t site, uint32_t label, bool had_choice) const {
        neighbour_list list = state.listed.lists[site];
        emst_edge_rank best{INFINITY, INFINITY, UINT64_MAX};
        uint32_t choice = EMST_NONE, distances = 0;
#pragma unroll
        for (uint32_t other : list.sites) {
            if (other == EMST_NONE || state.labels[other] == label)
                continue;
            distances++;
            if (emst_edge_rank edge = state.rank(site, other); emst_rank_precedes(edge, best)) {
                best = edge;
                choice = other;
            }
        }
        state.work.count_work(site, 0, distances);

        double unlisted = state.listed.unlisted_bound(site);
        if (best.squared < unlisted && best.squared_reach <= fmax(unlisted, state.tree.core(site)))
            state.floors[site] = INFINITY;
        else if (had_choice && state.floors[site] == INFINITY)
            state.floors[site] = fmax(unlisted, state.reaches[site]);
        state.reaches[site] = best.squared_reach;
        return state.choices[site] = choice;
    }

    EMST_KERNEL void operator()(uint32_t site) const {
        uint32_t label = state.labels[site], choice = state.choices[site];
        if (choice == EMST_NONE || state.labels[choice] == label)
            choice = choose(site, label, choice != EMST_NONE);
        if (choice == EMST_NONE)
            return;
        state.choosers.append(site);
        state.offer(label, state.reaches[site]);
    }
};

/* Sites that are next to each other in Morton order bound a component that has no candidate. */
template <uint32_t D>
void seed_bounds(session &gpu, forest<D> state) {
    gpu.for_each(state.tree.site_count - 1, [=] EMST_KERNEL(uint32_t site) {
        uint32_t label = state.labels[site], next_label = state.labels[site + 1];
        if (label == next_label)
            return;
        double reach = state.rank(site, site + 1).squared_reach;
        state.offer(label, reach);
        state.offer(next_label, reach);
        state.work.count_work(site, 0, 1);
    });
}

template <uint32_t D>
void search(session &gpu, const forest<D> &state, work_list last_choosers) {
    /* Above every reach, and finite. */
    gpu.fill(state.bounds, state.component_count, 0x7F);
    gpu.fill(state.choosers.length, 1, 0);
    for_each_listed(gpu, last_choosers, state.tree.site_count, renew_choice<D>{state});
    if (state.component_count <= state.tree.site_count / LEAST_MEAN_SIZE_TO_SEED)
        seed_bounds(gpu, state);
    settle_doubts(gpu, state);
}

/* The bounds hold each component's least reach. An atomic minimum a key breaks the ties. */
template <uint32_t D>
struct reduction {
    forest<D> state;
    winners best;
    enum stage { BY_LENGTH, BY_ENDS, NAME_TARGET } now;

    EMST_KERNEL void operator()(uint32_t site) const {
        uint32_t label = state.labels[site];
        if (state.reaches[site] != state.bound(label))
            return;
        uint32_t choice = state.choices[site];
        if (state.tree.cores) {
            uint64_t squared = emst_double_bits(state.rank(site, choice).squared);
            if (now == BY_LENGTH)
                return atomic_lower(best.squared[label], squared);
            if (squared != best.squared[label])
                return;
        }
        uint64_t ends = emst_edge_ends(state.tree.rows[site], state.tree.rows[choice]);
        if (now == BY_ENDS)
            atomic_lower(best.ends[label], ends);
        else if (ends == best.ends[label])
            best.targets[label] = state.labels[choice];
    }
};

template <uint32_t D>
winners reduce(session &gpu, const forest<D> &state) {
    using step = reduction<D>;
    uint32_t count = state.component_count, capacity = state.tree.site_count;
    winners best{{}, gpu.allocate_filled<uint64_t>(count, 0xFF), gpu.allocate<uint32_t>(count)};
    if (state.tree.cores) {
        best.squared = gpu.allocate_filled<uint64_t>(count, 0xFF);
        for_each_listed(gpu, state.choosers, capacity, step{state, best, step::BY_LENGTH});
    }
    for_each_listed(gpu, state.choosers, capacity, step{state, best, step::BY_ENDS});
    for_each_listed(gpu, state.choosers, capacity, step{state, best, step::NAME_TARGET});
    return best;
}

/* Path splitting. Whichever store wins a race, a parent is still an ancestor. */
EMST_KERNEL_INLINE uint32_t find_root(array<uint32_t> parents, uint32_t member) {
    for (uint32_t parent = atomic_read(parents[member]);;) {
        uint32_t grandparent = atomic_read(parents[parent]);
        if (grandparent == parent)
            return parent;
        atomic_write(parents[member], grandparent);
        member = parent;
        parent = grandparent;
    }
}

/* The order of edges is total, so the only cycles are pairs that chose one edge. The lower of each
 * pair becomes a root, and every other component writes its edge. Returns the number of roots. */
template <uint32_t D>
uint32_t merge(session &gpu, forest<D> state, winners best, edge_output edges) {
    uint32_t count = state.component_count, written = state.tree.site_count - count;
    array<uint32_t> parents = gpu.allocate<uint32_t>(count);
    array<uint32_t> roots_before = gpu.allocate<uint32_t>(count + 1);
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t label) {
        uint32_t target = best.targets[label];
        bool is_root = label < target && best.targets[target] == label;
        parents[label] = is_root ? label : target;
        roots_before[label] = is_root;
        if (label == 0)
            roots_before[count] = 0;
    });
    gpu.exclusive_scan(roots_before, count + 1);
    array<uint32_t> new_labels = best.targets;
    gpu.for_each(count, [=] EMST_KERNEL(uint32_t label) {
        uint32_t root = find_root(parents, label);
        new_labels[label] = roots_before[root];
        if (root == label)
            return;
        uint32_t slot = written + label - roots_before[label];
        edges.ends[slot] = best.ends[label];
        edges.reaches[slot] = state.bounds[label];
    });
    gpu.for_each(state.tree.site_count, [=] EMST_KERNEL(uint32_t site) {
        state.labels[site] = new_labels[state.labels[site]];
    });
    return gpu.read(roots_before.from(count));
}

} // namespace

template <uint32_t D>
void run_rounds(session &gpu, const site_tree<D> &tree, candidates listed, edge_output edges) {
    forest<D> state = plant_forest(gpu, tree, listed);
    work_list spare{gpu.allocate<uint32_t>(tree.site_count), gpu.allocate<uint32_t>(1)};
    while (state.component_count > 1) {
        session::scope temporaries(gpu);
        gpu.poll(1 - log(state.component_count) / log(tree.site_count));
        emst_round_statistics *round = emst_job_next_round(gpu.job, state.component_count);
        state.work = gpu.round_tally();
        std::swap(state.choosers, spare);
        search(gpu, state, spare);
        round->search_seconds += gpu.lap();
        winners best = reduce(gpu, state);
        round->reduce_seconds += gpu.lap();
        uint32_t left = merge(gpu, state, best, edges);
        round->merge_seconds += gpu.lap();
        if (left == 0 || left > state.component_count / 2)
            EMST_THROW(EMST_ERROR_DEVICE, "a round on the GPU left %u of %u components", left,
                       state.component_count);
        state.component_count = left;
    }
}

template void run_rounds(session &, const site_tree<2> &, candidates, edge_output);
template void run_rounds(session &, const site_tree<3> &, candidates, edge_output);

} // namespace emst_cuda::adaptive
