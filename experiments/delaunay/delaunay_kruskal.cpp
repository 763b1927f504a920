/* The classical route to the tree, as a peer: CGAL's Delaunay triangulation, then Kruskal.
 *
 *     delaunay-kruskal FILE DIMENSIONS
 *
 * FILE holds native doubles, a point after another. The clock runs from points in memory to sorted
 * edges. It shares no code with emst, so its total is an independent check. Duplicates become one
 * vertex and their zero-length edges are not listed, which can only flatter it. */
#include <CGAL/Delaunay_triangulation_2.h>
#include <CGAL/Delaunay_triangulation_3.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_3.h>
#include <boost/sort/spreadsort/float_sort.hpp>

#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Plane = CGAL::Delaunay_triangulation_2<
    Kernel, CGAL::Triangulation_data_structure_2<
                CGAL::Triangulation_vertex_base_with_info_2<uint32_t, Kernel>>>;
using Space = CGAL::Delaunay_triangulation_3<
    Kernel, CGAL::Triangulation_data_structure_3<
                CGAL::Triangulation_vertex_base_with_info_3<uint32_t, Kernel>,
                CGAL::Delaunay_triangulation_cell_base_3<Kernel>>>;

struct Edge {
    double weight; /* the squared length, until Kruskal takes the edge */
    uint32_t u, v;
    bool operator<(const Edge &other) const {
        return weight < other.weight;
    }
    bool operator>=(const Edge &other) const {
        return weight >= other.weight;
    }
};

template <class Vertex>
Edge edge_between(Vertex a, Vertex b) {
    return {CGAL::squared_distance(a->point(), b->point()), a->info(), b->info()};
}

Plane::Point point_at(const Plane & /*unused*/, const double *at) {
    return {at[0], at[1]};
}

Space::Point point_at(const Space & /*unused*/, const double *at) {
    return {at[0], at[1], at[2]};
}

std::vector<Edge> edges_of(const Plane &plane) {
    std::vector<Edge> edges;
    edges.reserve(3 * plane.number_of_vertices());
    for (const auto &[face, opposite] : plane.finite_edges())
        edges.push_back(
            edge_between(face->vertex(Plane::cw(opposite)), face->vertex(Plane::ccw(opposite))));
    return edges;
}

/* Going by vertices is faster than CGAL's edge iterator, which circles each edge of each cell. */
std::vector<Edge> edges_of(const Space &space) {
    std::vector<Edge> edges;
    edges.reserve(8 * space.number_of_vertices());
    std::vector<Space::Vertex_handle> neighbours;
    for (Space::Vertex_handle vertex : space.finite_vertex_handles()) {
        neighbours.clear();
        space.finite_adjacent_vertices(vertex, std::back_inserter(neighbours));
        for (Space::Vertex_handle neighbour : neighbours)
            if (vertex->info() < neighbour->info())
                edges.push_back(edge_between(vertex, neighbour));
    }
    return edges;
}

/* A root holds its set's size, negated. */
uint32_t find_root(std::vector<int32_t> &parent, uint32_t item) {
    while (parent[item] >= 0) {
        if (parent[parent[item]] >= 0)
            parent[item] = parent[parent[item]];
        item = parent[item];
    }
    return item;
}

std::vector<Edge> kruskal(std::vector<Edge> edges, size_t count) {
    using boost::sort::spreadsort::float_mem_cast;
    boost::sort::spreadsort::float_sort(
        edges.begin(), edges.end(), [](const Edge &edge, unsigned shift) {
            return float_mem_cast<double, int64_t>(edge.weight) >> shift;
        });
    std::vector<int32_t> parent(count, -1);
    std::vector<Edge> tree;
    tree.reserve(count);
    for (const Edge &edge : edges) {
        uint32_t a = find_root(parent, edge.u), b = find_root(parent, edge.v);
        if (a == b)
            continue;
        if (parent[a] > parent[b])
            std::swap(a, b);
        parent[a] += parent[b];
        parent[b] = static_cast<int32_t>(a);
        tree.push_back({std::sqrt(edge.weight), edge.u, edge.v});
        if (tree.size() + 1 == count)
            break;
    }
    return tree;
}

template <class Triangulation>
void solve(const std::vector<double> &values, size_t dimensions) {
    auto start = std::chrono::steady_clock::now();
    Triangulation triangulation;
    size_t count = values.size() / dimensions;
    std::vector<std::pair<typename Triangulation::Point, uint32_t>> points;
    points.reserve(count);
    for (size_t i = 0; i < count; i++)
        points.emplace_back(point_at(triangulation, &values[i * dimensions]), i);
    triangulation.insert(points.begin(), points.end()); /* sorts along a Hilbert curve first */
    std::vector<Edge> tree = kruskal(edges_of(triangulation), count);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    long double total = 0;
    for (const Edge &edge : tree)
        total += edge.weight;
    std::printf("{\"seconds\": %.9f, \"total_length\": %.17g, \"version\": \"%s\"}\n",
                seconds.count(), static_cast<double>(total), CGAL_VERSION_STR);
}

std::vector<double> read_doubles(const char *path) {
    std::vector<double> values(std::filesystem::file_size(path) / sizeof(double));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char *>(values.data()),
                   static_cast<std::streamsize>(values.size() * sizeof(double))))
        throw std::runtime_error(std::string("cannot read ") + path);
    return values;
}

} // namespace

int main(int argc, char **argv) try {
    std::string dimensions = argc == 3 ? argv[2] : "";
    if (dimensions == "2")
        solve<Plane>(read_doubles(argv[1]), 2);
    else if (dimensions == "3")
        solve<Space>(read_doubles(argv[1]), 3);
    else
        throw std::invalid_argument("usage: delaunay-kruskal FILE 2|3");
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
