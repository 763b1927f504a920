#include "picture/picture.h"

#include <string.h>
#include <strings.h>

static bool has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool emst_is_svg_path(const char *path) {
    return has_ending(path, ".svg");
}

bool emst_is_picture_path(const char *path) {
    return has_ending(path, ".png") || emst_is_svg_path(path);
}
