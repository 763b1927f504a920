/* A file of points, whatever its format. */
#include "io/text/points.h"
#include "io/hdf5.h"
#include "io/npy.h"
#include "io/sphere.h"
#include "io/tsplib.h"

#include <stdlib.h>

/* Two or three points in more dimensions than this are rarer than an array on its side. */
enum { WIDEST_UNTURNED = 16 };

typedef struct point_file {
    emst_point_file visible;
    emst_report report;
    emst_array written; /* the coordinates as the file has them */
    emst_weight_type weight_type;
} point_file;

static emst_status read_array(emst_reader *reader, point_file *file) {
    emst_array *points = &file->written;
    if (reader->options.format == EMST_FORMAT_TSPLIB)
        return emst_tsplib_points(reader, points, &file->weight_type);
    if (reader->options.format == EMST_FORMAT_CSV)
        return emst_text_points(reader, points);
    EMST_TRY(reader->options.format == EMST_FORMAT_NPY ? emst_npy_read(reader, points)
                                                       : emst_hdf5_read(reader, points));
    EMST_TRY(emst_array_orient(reader, points, WIDEST_UNTURNED, "a point"));
    return emst_array_select(reader, points);
}

static emst_status place_on_sphere(emst_reader *reader, point_file *file) {
    const emst_array *written = &file->written;
    emst_point_file *points = &file->visible;
    bool is_geo = file->weight_type == EMST_WEIGHT_GEO;
    if (written->columns != 2 && written->rows)
        return EMST_MALFORMED(reader, 0,
                              "--sphere needs two columns, latitude and longitude, but there are "
                              "%zu; --columns says which to use",
                              written->columns);
    points->radius = is_geo ? EMST_TSPLIB_EARTH_RADIUS : EMST_EARTH_RADIUS;
    points->unit = "km";
    if (reader->options.radius > 0) {
        points->radius = reader->options.radius;
        points->unit = "";
    }
    points->dimensions = 3;
    points->degrees = calloc(written->rows + 1, 2 * sizeof(double));
    points->coordinates = calloc(written->rows + 1, 3 * sizeof(double));
    if (!points->degrees || !points->coordinates)
        return EMST_OUT_OF_MEMORY(reader->error);
    for (size_t row = 0; row < written->rows; row++) {
        double *degrees = points->degrees + 2 * row;
        for (size_t axis = 0; axis < 2; axis++) {
            double value = written->values[2 * row + axis];
            degrees[axis] = is_geo ? emst_tsplib_degrees(value) : value;
            /* GEO's distances are defined for any angle. */
            const char *fault =
                is_geo && isfinite(degrees[axis]) ? NULL : emst_degrees_fault(axis, value);
            if (fault)
                return EMST_MALFORMED(reader, 0, "row %zu (counting from 0): %g is %s", row, value,
                                      fault);
        }
        emst_unit_vector(degrees[0], degrees[1], points->coordinates + 3 * row);
    }
    return EMST_OK;
}

static emst_status read_points(emst_reader *reader, point_file *file) {
    const emst_array *written = &file->written;
    EMST_TRY(read_array(reader, file));
    EMST_TRY(emst_reader_check_shape(reader, 0, written->rows, written->columns));
    if (written->rows && !written->columns)
        return EMST_MALFORMED(reader, 0, "its %zu rows have no coordinates", written->rows);
    if (!written->rows)
        EMST_NOTE(reader, "%s holds no points", reader->name);
    file->visible = (emst_point_file){.count = written->rows,
                                      .dimensions = EMST_MAX(written->columns, 1),
                                      .source = &file->report.source,
                                      .unit = ""};
    if (reader->options.sphere || file->weight_type == EMST_WEIGHT_GEO)
        return place_on_sphere(reader, file);
    file->visible.coordinates = written->values;
    return EMST_OK;
}

emst_status emst_read_points(const char *path, const emst_read_options *options,
                             emst_point_file **points, emst_error *error) {
    if (!points)
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "points is NULL");
    *points = NULL;
    point_file *file = calloc(1, sizeof *file);
    if (!file)
        return EMST_OUT_OF_MEMORY(error);
    emst_reader reader;
    emst_status status = emst_reader_open(&reader, path, options, &file->report, error);
    if (status == EMST_OK)
        status = read_points(&reader, file);
    emst_reader_close(&reader);
    if (status == EMST_OK)
        *points = &file->visible;
    else
        emst_point_file_free(&file->visible);
    return status;
}

void emst_point_file_free(emst_point_file *points) {
    if (!points)
        return;
    point_file *file = (point_file *)points;
    if (points->radius > 0)
        free(points->coordinates);
    free(points->degrees);
    free(file->written.values);
    free(file);
}

emst_status emst_tsplib_length(const emst_point_file *points, const emst_edge *edges,
                               size_t edge_count, double *length, emst_error *error) {
    const point_file *file = (const point_file *)points;
    if (!points || !length || (edge_count && !edges))
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "points, edges or length is NULL");
    if (!file->weight_type)
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "the points are not from a TSPLIB file");
    const emst_array *written = &file->written;
    *length = 0;
    for (size_t i = 0; i < edge_count; i++) {
        if (EMST_MAX(edges[i].u, edges[i].v) >= written->rows)
            return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "edge %zu ends past the %zu points", i,
                             written->rows);
        *length +=
            emst_tsplib_distance(file->weight_type, written->values + edges[i].u * written->columns,
                                 written->values + edges[i].v * written->columns);
    }
    return EMST_OK;
}
