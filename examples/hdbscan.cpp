// HDBSCAN* of three blobs: the tree under mutual reachability, then labels from it.
#include <emst/cluster.h>

#include <cstdio>
#include <random>
#include <vector>

int main() {
    const size_t count = 3000;
    std::mt19937 random(1);
    std::normal_distribution<float> spread;
    std::vector<float> points;
    for (size_t i = 0; i < count; i++) {
        points.push_back(spread(random) + 30 * static_cast<float>(i % 3));
        points.push_back(spread(random));
    }

    emst_options options = EMST_OPTIONS_INIT;
    options.min_samples = 10;
    emst_hdbscan_options selection = EMST_HDBSCAN_OPTIONS_INIT;
    selection.min_cluster_size = 100;

    std::vector<emst_edge> edges(count - 1);
    std::vector<int32_t> labels(count);
    size_t clusters = 0;
    emst_error error;
    if (emst_tree_float(points.data(), count, 2, &options, edges.data(), &error) != EMST_OK ||
        emst_hdbscan(edges.data(), count, &selection, labels.data(), nullptr, &clusters, &error) !=
            EMST_OK) {
        std::fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    std::printf("%zu clusters\n", clusters);
}
