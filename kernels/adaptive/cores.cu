/* Exact core distances in constant memory. A short list in registers picks the answer from the
 * points just beyond some radius. Where min_samples is longer than the list, that radius is found
 * first by counting the points within trial radii, whole subtrees at a time.
 *
 * Squared distances are held as their bits, which order as they do. */
#include "adaptive/walk.cuh"

namespace emst_cuda::adaptive {
namespace {

constexpr uint32_t LIST_LENGTH = 16;
constexpr uint32_t GUESSES_BEFORE_BISECTING = 6;
/* Keeps a kernel short enough for the caller to cancel, and for a display's watchdog. */
constexpr uint32_t SAMPLES_PER_LAUNCH = 1U << 28, LEAST_SITES_PER_LAUNCH = 1U << 15;

template <uint32_t D>
struct ball_query {
    const site_tree<D> &tree;
    box<double, D> bounds;
    uint32_t distances = 0;

    EMST_KERNEL uint64_t to_site(uint32_t site) {
        distances++;
        return emst_double_bits(squared_length(bounds.low, tree.positions[site]));
    }

    EMST_KERNEL uint64_t to_nearest(uint32_t node) const {
        return emst_double_bits(squared_gap(bounds, tree.boxes[node]));
    }

    /* As emst_squared_gap never exceeds a distance into the box, this never falls short of one. */
    EMST_KERNEL uint64_t to_farthest(uint32_t node) const {
        box<double, D> other = tree.boxes[node];
        double sum = 0;
        for (uint32_t axis = 0; axis < D; axis++) {
            double at = bounds.low.at[axis];
            double step = fmax(at - other.low.at[axis], other.high.at[axis] - at);
            sum += step * step;
        }
        return emst_double_bits(sum);
    }

    EMST_KERNEL uint32_t points_in(uint32_t node) const {
        return tree.point_count(tree.spans[node].begin, tree.spans[node].end);
    }
};

/* Counts the points within a radius. None lies strictly between `inner` and `outer`. */
template <uint32_t D>
struct ball_count : ball_query<D> {
    uint64_t radius, inner = 0, outer = UINT64_MAX;
    uint32_t count = 0;

    EMST_KERNEL bool is_outside(uint64_t squared) {
        if (squared > radius)
            outer = EMST_MIN(outer, squared);
        return squared > radius;
    }

    EMST_KERNEL void take(uint64_t squared, uint32_t points) {
        inner = EMST_MAX(inner, squared);
        count += points;
    }

    EMST_KERNEL bool stops_at(double gap) {
        return is_outside(emst_double_bits(gap));
    }

    EMST_KERNEL bool enters(uint32_t node) {
        if (is_outside(this->to_nearest(node)))
            return false;
        uint64_t farthest = this->to_farthest(node);
        if (farthest <= radius)
            take(farthest, this->points_in(node));
        return farthest > radius;
    }

    EMST_KERNEL void scan(uint32_t begin, uint32_t end) {
        for (uint32_t site = begin; site < end; site++)
            if (uint64_t squared = this->to_site(site); !is_outside(squared))
                take(squared, this->tree.point_count(site, site + 1));
    }
};

/* Finds the nth least distance that is `from` or more. Zeros pad the front of the list, so that the
 * answer is its last entry. */
template <uint32_t D>
struct ball_selection : ball_query<D> {
    uint64_t from, list[LIST_LENGTH];

    EMST_KERNEL ball_selection(ball_query<D> query, uint64_t least, uint64_t most, uint32_t nth)
        : ball_query<D>(query), from(least) {
        for (uint32_t i = 0; i < LIST_LENGTH; i++)
            list[i] = i + nth < LIST_LENGTH ? 0 : most;
    }

    EMST_KERNEL uint64_t answer() const {
        return list[LIST_LENGTH - 1];
    }

    EMST_KERNEL bool stops_at(double gap) const {
        return emst_double_bits(gap) >= answer();
    }

    EMST_KERNEL bool enters(uint32_t node) const {
        return this->to_nearest(node) < answer() && (from == 0 || this->to_farthest(node) >= from);
    }

    EMST_KERNEL void insert(uint64_t squared) {
#pragma unroll
        for (uint32_t i = 0; i < LIST_LENGTH; i++) {
            uint64_t old = list[i];
            list[i] = EMST_MIN(old, squared);
            squared = EMST_MAX(old, squared);
        }
    }

    EMST_KERNEL void scan(uint32_t begin, uint32_t end) {
#pragma unroll 1
        for (uint32_t site = begin; site < end; site++) {
            uint64_t squared = this->to_site(site);
            if (squared < from || squared >= answer())
                continue;
#pragma unroll 1
            for (uint32_t twins = this->tree.point_count(site, site + 1);
                 twins > 0 && squared < answer(); twins--)
                insert(squared);
        }
    }
};

/* The answer lies in [low, high]. Exactly `below` points are nearer than `low`, and about `within`
 * are no farther than `high`. */
struct bracket {
    uint64_t low, high;
    uint32_t below, within;

    /* A radius in [low, high) that should hold `wanted` points. The count grows as a power of the
     * radius, and a double's bits as its logarithm. */
    EMST_KERNEL uint64_t guess(float wanted, uint32_t dimensions) const {
        float excess = log2f(static_cast<float>(within) / wanted), step;
        if (below == 0)
            step = excess * 0x1p53F / static_cast<float>(dimensions);
        else
            step = static_cast<float>(high - low) * excess /
                   log2f(static_cast<float>(within) / static_cast<float>(below));
        auto back = static_cast<uint64_t>(fminf(fmaxf(step, 1), 0x1p62F));
        return high - EMST_MIN(back, high - low);
    }
};

template <uint32_t D>
struct core_search {
    site_tree<D> tree;
    uint32_t min_samples, first_site;
    tally work;

    template <class Visitor>
    EMST_KERNEL_INLINE void visit_all(Visitor &visitor, uint32_t site) const {
        uint32_t leaf = tree.leaf_of[site];
        visitor.scan(tree.links[leaf].left, tree.links[leaf].right);
        uint32_t visits = walk_from(tree, leaf).run(visitor);
        work.count_work(site, visits, visitor.distances);
    }

    EMST_KERNEL bracket first_bracket(const ball_query<D> &query, uint32_t site) const {
        uint32_t node = tree.leaf_of[site];
        while (query.points_in(node) < min_samples)
            node = tree.links[node].parent;
        return {0, query.to_farthest(node), 0, 3 * query.points_in(node)};
    }

    EMST_KERNEL_INLINE void tighten(bracket &range, const ball_query<D> &query,
                                    uint32_t site) const {
        for (uint32_t trial = 0; range.low < range.high && min_samples - range.below > LIST_LENGTH;
             trial++) {
            bool bisects = trial >= GUESSES_BEFORE_BISECTING && trial % 2 == 0;
            uint64_t radius =
                bisects ? range.low + (range.high - range.low) / 2
                        : range.guess(static_cast<float>(min_samples) - LIST_LENGTH * 0.5F, D);
            ball_count<D> ball{query, radius};
            visit_all(ball, site);
            if (ball.count < min_samples)
                range = {ball.outer, range.high, ball.count, range.within};
            else
                range = {range.low, ball.inner, range.below, ball.count};
        }
    }

    EMST_KERNEL void operator()(uint32_t thread) const {
        uint32_t site = first_site + thread;
        ball_query<D> query{tree, {tree.positions[site], tree.positions[site]}};
        bracket range = first_bracket(query, site);
        if (tree.point_count(site, site + 1) >= min_samples)
            range.high = 0;
        tighten(range, query, site);
        if (range.low < range.high) {
            ball_selection<D> selection(query, range.low, range.high, min_samples - range.below);
            visit_all(selection, site);
            range.high = selection.answer();
        }
        tree.cores[site] = emst_bits_double(range.high);
    }
};

/* A climb ends where another has brought as low a value, for that one goes on. */
template <uint32_t D>
void spread_least_cores(session &gpu, site_tree<D> tree) {
    gpu.for_each(tree.node_count / 2 + 1, [=] EMST_KERNEL(uint32_t thread) {
        uint32_t node = 2 * thread;
        uint64_t least = UINT64_MAX;
        for (uint32_t site = tree.links[node].left; site < tree.links[node].right; site++)
            least = EMST_MIN(least, emst_double_bits(tree.cores[site]));
        for (; node != EMST_NONE && least < atomic_read(tree.least_cores[node]);
             node = tree.links[node].parent)
            atomic_lower(tree.least_cores[node], least);
    });
}

} // namespace

template <uint32_t D>
void find_cores(session &gpu, site_tree<D> &tree) {
    auto min_samples = static_cast<uint32_t>(gpu.job->options.min_samples);
    tree.cores = gpu.allocate<double>(tree.site_count);
    tree.least_cores = gpu.allocate_filled<uint64_t>(tree.node_count, 0xFF);
    uint32_t batch = EMST_MAX(SAMPLES_PER_LAUNCH / min_samples, LEAST_SITES_PER_LAUNCH);
    for (uint32_t first = 0; first < tree.site_count; first += batch) {
        gpu.poll(static_cast<double>(first) / tree.site_count);
        gpu.for_each(EMST_MIN(batch, tree.site_count - first),
                     core_search<D>{tree, min_samples, first, gpu.neighbour_tally()});
    }
    spread_least_cores(gpu, tree);
}

template void find_cores(session &, site_tree<2> &);
template void find_cores(session &, site_tree<3> &);

} // namespace emst_cuda::adaptive
