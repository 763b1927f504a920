/* Pictures of trees, forests and clusters, as PNG or SVG. This is the program's own library: it
 * needs Cairo, and so stays out of libemst. */
#ifndef EMST_PICTURE_PICTURE_H
#define EMST_PICTURE_PICTURE_H

#include <emst/io.h>

#include <stdbool.h>

enum {
    EMST_PICTURE_MIN_SIZE = 200,
    EMST_PICTURE_DEFAULT_SIZE = 1600,
    EMST_PICTURE_MAX_SIZE = 8000
};

typedef enum emst_picture_kind {
    EMST_PICTURE_TREE,
    EMST_PICTURE_FOREST, /* after `round` rounds, a colour for each component */
    EMST_PICTURE_ROUNDS, /* a sheet with the forest after each round */
    EMST_PICTURE_CLUSTERS
} emst_picture_kind;

typedef struct emst_picture {
    emst_picture_kind kind;
    const emst_point_file *points;
    const emst_edge *edges; /* the sorted tree */
    const uint32_t *rounds;
    uint32_t round_count, round;
    const int32_t *labels; /* negative for noise */
    size_t cluster_count;
    const char *title;               /* valid UTF-8; it is drawn as glyphs, so it is never markup */
    uint32_t size;                   /* pixels along the longer side; 0 means the default */
    emst_progress_callback progress; /* gets NULL as its data */
} emst_picture;

/* False in a build without Cairo, where the last two calls return EMST_ERROR_UNSUPPORTED. */
bool emst_picture_available(void);

/* Whether it ends in .png or .svg, in either case. */
bool emst_is_picture_path(const char *path);
bool emst_is_svg_path(const char *path);

/* Whether a picture could be written there. It changes nothing. */
emst_status emst_picture_check(const char *path, emst_error *error);

/* Makes the file's bytes in memory, in the format that `path` asks for. The caller frees them,
 * even after a failure. Time is linear in the points for each panel. */
emst_status emst_picture_render(const char *path, const emst_picture *picture, char **bytes,
                                size_t *size, emst_error *error);

#endif
