/* The launches of the two-direction BFS. A frontier's size stays on the device, so the host queues
 * several launches before it asks whether the way down has ended. */
#include "paper/bfs.cuh"

#include "paper/bfs.h"

namespace emst_cuda {
namespace {

constexpr uint32_t FRONTIER_THREADS = 1 << 15, MOST_LAUNCHES_UNASKED = 16;

/* Launch k reads frontier k, fills frontier k + 1, and zeroes the count for frontier k + 2. */
struct frontiers {
    array<uint32_t> even_points, odd_points, counts;
    enum : uint32_t { COUNTS = 3 };

    emst_frontier of(uint32_t launch) const {
        return {(launch % 2 ? odd_points : even_points).data(), count_of(launch).data()};
    }

    array<uint32_t> count_of(uint32_t launch) const {
        return counts.from(launch % COUNTS);
    }
};

void descend_from_roots(session &gpu, emst_paper state, array<emst_bfs_vertex> vertices,
                        emst_frontier next) {
    gpu.for_each(state.count, [=] EMST_KERNEL(uint32_t point) {
        if (state.label[point] == point)
            emst_descend_from_root(&state, vertices.data(), point, next);
    });
}

void descend_from_frontier(session &gpu, emst_paper state, array<emst_bfs_vertex> vertices,
                           const frontiers &all, uint32_t launch) {
    emst_frontier current = all.of(launch), next = all.of(launch + 1);
    array<uint32_t> later_count = all.count_of(launch + 2);
    uint32_t threads = EMST_MIN(state.count, FRONTIER_THREADS);
    gpu.for_each(threads, [=] EMST_KERNEL(uint32_t thread) {
        if (thread == 0)
            later_count[0] = 0;
        for (uint32_t i = thread, end = *current.count; i < end; i += threads)
            emst_descend(&state, vertices.data(), current.points[i], next);
    });
}

void ascend(session &gpu, emst_paper state, array<emst_bfs_vertex> vertices,
            array<uint64_t> depth) {
    gpu.for_each(state.count, [=] EMST_KERNEL(uint32_t point) {
        emst_ascend(&state, vertices.data(), point, depth.data());
    });
}

} // namespace

size_t bfs_bytes(size_t count) {
    return count * (sizeof(emst_bfs_vertex) + 2 * sizeof(uint32_t));
}

uint64_t reduce_by_bfs(session &gpu, const emst_paper &state) {
    session::scope borrowed(gpu);
    auto vertices = gpu.allocate<emst_bfs_vertex>(state.count);
    auto depth = gpu.allocate_filled<uint64_t>(1, 0);
    frontiers all{gpu.allocate<uint32_t>(state.count), gpu.allocate<uint32_t>(state.count),
                  gpu.allocate_filled<uint32_t>(frontiers::COUNTS, 0)};
    descend_from_roots(gpu, state, vertices, all.of(0));
    for (uint32_t launch = 0; gpu.read(all.count_of(launch)) > 0;) {
        require(emst_job_poll(gpu.job, 1));
        for (uint32_t left = EMST_MIN(launch + 1, MOST_LAUNCHES_UNASKED); left > 0; left--)
            descend_from_frontier(gpu, state, vertices, all, launch++);
    }
    ascend(gpu, state, vertices, depth);
    return gpu.read(depth);
}

} // namespace emst_cuda
