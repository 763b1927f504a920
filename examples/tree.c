/* The tree of five points, and a cut through it. */
#include <emst/cluster.h>
#include <emst/emst.h>

#include <stdio.h>

int main(void) {
    enum { COUNT = 5 };
    const double points[COUNT * 2] = {0, 0, 3, 4, 3, 16, 3, 18, 0, 1};
    emst_edge edges[COUNT - 1];
    int32_t labels[COUNT];
    emst_error error;

    if (emst_tree(points, COUNT, 2, NULL, edges, &error) != EMST_OK ||
        emst_cut_by_count(edges, COUNT, 2, 0, labels, NULL, &error) != EMST_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int i = 0; i < COUNT - 1; i++)
        printf("edge %u-%u of length %g\n", edges[i].u, edges[i].v, edges[i].length);
    for (int i = 0; i < COUNT; i++)
        printf("point %d in cluster %d\n", i, labels[i]);
    return 0;
}
