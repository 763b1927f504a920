/* What a column's name says that it holds. */
#ifndef EMST_IO_TEXT_ROLE_H
#define EMST_IO_TEXT_ROLE_H

#include "io/text/cell.h"

typedef enum emst_role {
    EMST_ROLE_UNKNOWN,
    EMST_ROLE_X,
    EMST_ROLE_Y,
    EMST_ROLE_Z,
    EMST_ROLE_LATITUDE,
    EMST_ROLE_LONGITUDE,
    EMST_ROLE_ID,
    EMST_ROLE_LABEL,
    EMST_ROLE_FROM,
    EMST_ROLE_TO,
    EMST_ROLE_TARGET, /* an end of an edge, or the label of a point */
    EMST_ROLE_WEIGHT,
    EMST_ROLE_ROUND,
    EMST_ROLE_COUNT
} emst_role;

emst_role emst_role_of(emst_cell name);

#endif
