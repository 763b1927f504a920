/* The adaptive engine on the device, from points to sorted edges. */
#include "adaptive/forest.cuh"

namespace emst_cuda::adaptive {
namespace {

/* A twin's best edge is to the lowest row of its site. These follow the edges between sites. */
template <uint32_t D>
void write_twins_and_cores(session &gpu, site_tree<D> tree, morton_order order, edge_output edges) {
    array<double> core_distances = gpu.core_distances;
    if (tree.site_count == gpu.points.count && !core_distances)
        return;
    gpu.for_each(gpu.points.count, [=] EMST_KERNEL(uint32_t place) {
        uint32_t site = tree.site_of_place[place], row = order.rows[place];
        if (core_distances)
            core_distances[row] = sqrt(tree.core(site));
        if (place == tree.first_place[site])
            return;
        uint32_t slot = tree.site_count - 1 + (place - site - 1);
        edges.ends[slot] = emst_edge_ends(tree.rows[site], row);
        edges.reaches[slot] = emst_double_bits(tree.core(site));
    });
}

template <uint32_t D>
void find_edges(session &gpu, edge_output edges) {
    session::scope temporaries(gpu);
    emst_job *job = gpu.job;
    require(emst_job_phase(job, "index", 0.15));
    morton_order order = sort_points<D>(gpu);
    site_tree<D> tree = build_tree<D>(gpu, order);
    job->statistics.index_seconds = gpu.lap();

    require(emst_job_phase(job, "neighbours", 0.55));
    if (job->options.min_samples > 1)
        find_cores(gpu, tree);
    write_twins_and_cores(gpu, tree, order, edges);
    candidates listed = find_neighbours(gpu, tree);
    job->statistics.neighbour_seconds = gpu.lap();

    require(emst_job_phase(job, "rounds", 0.9));
    run_rounds(gpu, tree, listed, edges);
}

void solve(session &gpu) {
    uint32_t count = gpu.points.count - 1;
    edge_output edges{gpu.allocate<uint64_t>(count), gpu.allocate<uint64_t>(count)};
    if (gpu.points.dimensions == 3)
        find_edges<3>(gpu, edges);
    else
        find_edges<2>(gpu, edges);
    gpu.finish_edges(edges.ends, edges.reaches);
}

/* The peak is in the first round. A leaf nearly always averages more than five sites; a tree with
 * thinner ones costs further allocations. */
size_t working_bytes(const emst_job *job) {
    size_t count = job->points.count, position_bytes = job->points.dimensions == 3 ? 24 : 16;
    size_t core_bytes = job->options.min_samples > 1 ? 8 : 0;
    size_t output = 16, order = 12, sites = position_bytes + 20 + core_bytes;
    size_t lists = sizeof(neighbour_list) + 4, forest = 40, round = 21 + core_bytes;
    size_t surveys = position_bytes == 24 ? 16 : 8;
    size_t node = sizeof(node_links) + sizeof(node_sites) + 4 * position_bytes + 16 + core_bytes;
    node += (position_bytes == 24 ? sizeof(oriented_box<3>) : sizeof(oriented_box<2>)) / 2 + 2;
    return count * (output + order + sites + lists + forest + round + surveys) +
           count * 2 / 5 * node + session::sort_bytes(0);
}

} // namespace
} // namespace emst_cuda::adaptive

emst_status emst_cuda_solve_adaptive(emst_job *job) {
    using namespace emst_cuda;
    return session::run(job, adaptive::working_bytes(job), adaptive::solve);
}
