/* Exact search, in double, for the sites whose candidates may have missed their component's best
 * edge. Between well-separated clusters that is nearly every site, so a few scouts first make the
 * bounds tight, and then each group surveys what is in reach of its box: mostly nothing, or a few
 * other groups. What a fruitless search learns is kept as a floor, which spares it in later rounds.
 */
#include "adaptive/forest.cuh"
#include "adaptive/walk.cuh"

namespace emst_cuda::adaptive {
namespace {

constexpr uint32_t SITES_PER_SCOUT = 64;
constexpr uint32_t DOUBTS_WORTH_A_SURVEY = 8;
/* Oriented boxes are built once one possible scout in this many has far to look, which is when its
 * component's bound is so many times the squared radius of its candidates. */
constexpr uint32_t SCOUTS_PER_FAR_ONE = 256;
constexpr double FAR_BOUND = 16;
constexpr uint32_t MIXED = EMST_NONE;

/* Where the sites of a group have to look in this round. */
template <uint32_t D>
struct survey {
    enum : uint32_t { ROOM = D == 2 ? 12 : 28, TOO_MANY = ROOM + 1 };
    double floor; /* at most the reach of any foreign edge that ends outside the listed groups */
    uint32_t top; /* the group's highest ancestor within its component */
    uint32_t count, groups[ROOM];
};

template <uint32_t D>
struct doubts : forest<D> {
    work_list sites, scouts, groups;
    array<uint32_t> far_scouts;  /* one word */
    array<uint32_t> node_labels; /* the one component of a subtree, or MIXED */
    array<uint32_t> survey_of;   /* by node: its place in `groups`, or EMST_NONE */
    array<survey<D>> surveys;

    EMST_KERNEL bool is_doubtful(uint32_t site) const {
        double floor = this->floors[site];
        return floor < INFINITY && floor <= this->bound(this->labels[site]);
    }
};

/* What the searches from a site and from a group share. */
template <uint32_t D>
struct foreign_search {
    const doubts<D> &state;
    box<double, D> bounds;
    uint32_t label;
    double core;
    emst_edge_rank best;
    double least_excluded = INFINITY;
    uint32_t distances = 0;

    /* Whether an edge at least this long and of at least this reach loses to the best. */
    EMST_KERNEL bool excludes(double reach, double squared) {
        bool loses =
            reach > best.squared_reach || (reach == best.squared_reach && squared > best.squared);
        if (loses)
            least_excluded = fmin(least_excluded, reach);
        return loses;
    }

    EMST_KERNEL bool stops_at(double gap) {
        return excludes(fmax(gap, core), gap);
    }

    /* Whether a node's oriented box might rule out what its upright one, at this gap, does not. */
    EMST_KERNEL bool is_worth_orienting(uint32_t node, double gap) const {
        return gap > 0 && gap <= best.squared_reach && state.oriented.has(node);
    }
};

template <uint32_t D>
struct site_search : foreign_search<D> {
    uint32_t row, choice;

    EMST_KERNEL void consider(uint32_t site) {
        const site_tree<D> &tree = this->state.tree;
        if (this->state.labels[site] == this->label)
            return;
        this->distances++;
        double squared = squared_length(this->bounds.low, tree.positions[site]);
        double reach = emst_squared_reach(squared, this->core, tree.core(site));
        if (this->excludes(reach, squared))
            return;
        emst_edge_rank edge{reach, squared, emst_edge_ends(row, tree.rows[site])};
        if (emst_rank_precedes(edge, this->best)) {
            this->best = edge;
            choice = site;
        }
    }

    /* A node that can at best tie is decided by rows. Trying its lowest row first ends the search
     * at once where rounding has made all its distances equal. */
    EMST_KERNEL bool enters(uint32_t node) {
        const site_tree<D> &tree = this->state.tree;
        if (this->state.node_labels[node] == this->label)
            return false;
        double gap = squared_gap(this->bounds, tree.boxes[node]);
        if (this->is_worth_orienting(node, gap))
            gap =
                fmax(gap, oriented_gap(this->state.oriented.placed(tree, node), this->bounds.low));
        double reach = emst_squared_reach(gap, this->core, tree.least_core(node));
        if (this->excludes(reach, gap))
            return false;
        if (reach != this->best.squared_reach || gap != this->best.squared)
            return true;
        uint32_t lowest = tree.spans[node].lowest;
        consider(lowest);
        return emst_edge_ends(row, tree.rows[lowest]) < this->best.ends;
    }

    EMST_KERNEL void scan(uint32_t begin, uint32_t end) {
        for (uint32_t site = begin; site < end; site++)
            consider(site);
    }
};

/* Lists the groups that have a foreign site within the bound of a group's box. */
template <uint32_t D>
struct group_search : foreign_search<D> {
    uint32_t group;
    survey<D> &result;
    uint32_t count = 0, last_listed = EMST_NONE;

    EMST_KERNEL bool stops_at(double gap) {
        return count == survey<D>::TOO_MANY || foreign_search<D>::stops_at(gap);
    }

    EMST_KERNEL bool reaches(double gap, double other_core) {
        return !this->excludes(emst_squared_reach(gap, this->core, other_core), gap);
    }

    EMST_KERNEL placed_box<D> placed(uint32_t node) const {
        return this->state.oriented.placed(this->state.tree, node);
    }

    /* The walk finishes one group before it enters another. */
    EMST_KERNEL bool enters(uint32_t node) {
        const site_tree<D> &tree = this->state.tree;
        if (count == survey<D>::TOO_MANY || this->state.node_labels[node] == this->label ||
            (count > 0 && tree.group_of[tree.spans[node].begin] == last_listed))
            return false;
        double gap = squared_gap(this->bounds, tree.boxes[node]);
        if (this->is_worth_orienting(node, gap))
            gap = fmax(gap, is_leaf(group) ? oriented_gap(placed(node), this->bounds)
                                           : oriented_gap(placed(node), placed(group)));
        return reaches(gap, tree.least_core(node));
    }

    EMST_KERNEL bool reaches_site(uint32_t site) {
        position<double, D> point = this->state.tree.positions[site];
        double gap = squared_gap(this->bounds, {point, point});
        if (this->is_worth_orienting(group, gap))
            gap = fmax(gap, oriented_gap(placed(group), point));
        this->distances++;
        return reaches(gap, this->state.tree.core(site));
    }

    EMST_KERNEL void scan(uint32_t begin, uint32_t end) {
        for (uint32_t site = begin; site < end; site++) {
            if (this->state.labels[site] == this->label || !reaches_site(site))
                continue;
            last_listed = this->state.tree.group_of[site];
            if (count < survey<D>::ROOM)
                result.groups[count] = last_listed;
            count++;
            return;
        }
    }
};

template <uint32_t D>
struct search_from_site {
    doubts<D> state;

    /* The walk that is left to do. */
    EMST_KERNEL walk<double, D> prepare(site_search<D> &visitor, uint32_t site) const {
        const site_tree<D> &tree = state.tree;
        uint32_t place = state.survey_of[tree.group_of[site]];
        if (place == EMST_NONE) {
            uint32_t leaf = tree.leaf_of[site];
            visitor.scan(tree.links[leaf].left, tree.links[leaf].right);
            return walk_from(tree, leaf);
        }
        const survey<D> &known = state.surveys[place];
        walk<double, D> rest = walk_from(tree, known.top);
        if (known.count != survey<D>::TOO_MANY) {
            rest.confine_to(known.groups, known.count);
            visitor.least_excluded = fmin(visitor.least_excluded, known.floor);
        }
        return rest;
    }

    EMST_KERNEL void search(uint32_t site, uint32_t label, double bound) const {
        const site_tree<D> &tree = state.tree;
        uint32_t old_choice = state.choices[site];
        site_search<D> visitor{{state,
                                {tree.positions[site], tree.positions[site]},
                                label,
                                tree.core(site),
                                {bound, INFINITY, UINT64_MAX}},
                               tree.rows[site],
                               EMST_NONE};
        if (old_choice != EMST_NONE)
            visitor.consider(old_choice);
        uint32_t visits = prepare(visitor, site).run(visitor);
        state.work.count_search(site, visits, visitor.distances);
        if (visitor.choice == EMST_NONE) {
            state.floors[site] = visitor.least_excluded;
            return;
        }
        state.choices[site] = visitor.choice;
        state.reaches[site] = visitor.best.squared_reach;
        state.floors[site] = INFINITY;
        if (old_choice == EMST_NONE)
            state.choosers.append(site);
    }

    EMST_KERNEL void operator()(uint32_t site) const {
        if (!state.is_doubtful(site))
            return;
        uint32_t label = state.labels[site];
        double bound = state.bound(label), floor = state.group_floors[state.tree.group_of[site]];
        if (floor > bound)
            state.floors[site] = floor;
        else
            search(site, label, bound);
    }
};

template <uint32_t D>
struct search_from_group {
    doubts<D> state;

    EMST_KERNEL void operator()(uint32_t group) const {
        const site_tree<D> &tree = state.tree;
        uint32_t label = state.node_labels[group], top = group, visits = 0;
        /* There are other components, so the root is mixed. */
        for (; state.node_labels[tree.links[top].parent] == label; visits++)
            top = tree.links[top].parent;
        survey<D> &result = state.surveys[state.survey_of[group]];
        group_search<D> visitor{{state,
                                 tree.boxes[group],
                                 label,
                                 tree.least_core(group),
                                 {state.bound(label), INFINITY, UINT64_MAX}},
                                group,
                                result};
        visits += walk_from(tree, top).run(visitor);
        state.work.count_work(group, visits, visitor.distances);
        result.floor = visitor.least_excluded;
        result.top = top;
        result.count = visitor.count;
        if (visitor.count == 0)
            state.group_floors[group] = visitor.least_excluded;
    }
};

template <uint32_t D>
void list_doubtful_sites(session &gpu, doubts<D> state) {
    gpu.for_each(state.tree.site_count, [=] EMST_KERNEL(uint32_t site) {
        if (!state.is_doubtful(site))
            return;
        state.sites.append(site);
        if (site % SITES_PER_SCOUT != 0)
            return;
        state.scouts.append(site);
        if (state.bound(state.labels[site]) > FAR_BOUND * state.listed.unlisted_bound(site))
            atomic_increment(state.far_scouts[0]);
    });
}

/* The first child to reach a node leaves its label there, and the second goes on if they agree. */
template <uint32_t D>
void label_nodes(session &gpu, doubts<D> state) {
    session::scope temporaries(gpu);
    array<uint32_t> first_labels = gpu.allocate_filled<uint32_t>(state.tree.node_count, 0xFF);
    gpu.for_each(state.tree.node_count / 2 + 1, [=] EMST_KERNEL(uint32_t thread) {
        if (state.sites.length[0] == 0)
            return;
        uint32_t node = 2 * thread;
        node_links leaf = state.tree.links[node];
        uint32_t label = state.labels[leaf.left];
        for (uint32_t site = leaf.left + 1; site < leaf.right; site++)
            if (state.labels[site] != label)
                return;
        do {
            state.node_labels[node] = label;
            node = state.tree.links[node].parent;
        } while (node != EMST_NONE && atomic_exchange(first_labels[node], label) == label);
    });
}

template <uint32_t D>
void list_doubtful_groups(session &gpu, doubts<D> state) {
    session::scope temporaries(gpu);
    array<uint32_t> votes = gpu.allocate_filled<uint32_t>(state.tree.node_count, 0);
    for_each_listed(gpu, state.sites, state.tree.site_count, [=] EMST_KERNEL(uint32_t site) {
        uint32_t group = state.tree.group_of[site];
        if (state.node_labels[group] != MIXED && state.is_doubtful(site) &&
            atomic_increment(votes[group]) + 1 == DOUBTS_WORTH_A_SURVEY)
            state.survey_of[group] = state.groups.append(group);
    });
}

/* The bounds hold still during the searches, and are lowered after them. */
template <uint32_t D>
void search_from(session &gpu, doubts<D> state, work_list sites, uint32_t capacity) {
    for_each_listed(gpu, sites, capacity, search_from_site<D>{state});
    for_each_listed(gpu, sites, capacity, [=] EMST_KERNEL(uint32_t site) {
        if (state.choices[site] != EMST_NONE)
            state.offer(state.labels[site], state.reaches[site]);
    });
}

} // namespace

template <uint32_t D>
void settle_doubts(session &gpu, const forest<D> &now) {
    session::scope temporaries(gpu);
    uint32_t site_count = now.tree.site_count;
    uint32_t most_scouts = site_count / SITES_PER_SCOUT + 1;
    uint32_t most_groups = site_count / DOUBTS_WORTH_A_SURVEY;
    array<uint32_t> lengths = gpu.allocate_filled<uint32_t>(4, 0);
    array<uint32_t> by_node = gpu.allocate_filled<uint32_t>(size_t{2} * now.tree.node_count, 0xFF);
    doubts<D> state{now,
                    {gpu.allocate<uint32_t>(site_count), lengths},
                    {gpu.allocate<uint32_t>(most_scouts), lengths.from(1)},
                    {gpu.allocate<uint32_t>(most_groups), lengths.from(2)},
                    lengths.from(3),
                    by_node,
                    by_node.from(now.tree.node_count),
                    gpu.allocate<survey<D>>(most_groups)};
    list_doubtful_sites(gpu, state);
    label_nodes(gpu, state);
    build_oriented_boxes(gpu, now.tree, now.oriented, state.far_scouts,
                         most_scouts / SCOUTS_PER_FAR_ONE + 1);
    search_from(gpu, state, state.scouts, most_scouts);
    list_doubtful_groups(gpu, state);
    for_each_listed(gpu, state.groups, most_groups, search_from_group<D>{state});
    search_from(gpu, state, state.sites, site_count);
}

template void settle_doubts(session &, const forest<2> &);
template void settle_doubts(session &, const forest<3> &);

} // namespace emst_cuda::adaptive
