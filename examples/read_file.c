/* The length of the tree of a file's points, read through libemst_io. */
#include <emst/io.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    emst_error error = {"out of memory"};
    emst_point_file *file = NULL;
    emst_edge *edges = NULL;

    emst_status status = emst_read_points(argc > 1 ? argv[1] : "-", NULL, &file, &error);
    if (status == EMST_OK) {
        edges = malloc((file->count + 1) * sizeof *edges);
        status =
            edges ? emst_tree(file->coordinates, file->count, file->dimensions, NULL, edges, &error)
                  : EMST_ERROR_MEMORY;
    }
    if (status == EMST_OK)
        printf("%.17g\n", emst_total_length(edges, file->count ? file->count - 1 : 0));
    else
        fprintf(stderr, "%s\n", error.message);
    free(edges);
    emst_point_file_free(file);
    return status != EMST_OK;
}
