/* Where a table's header and first row are, below any titles. */
#ifndef EMST_IO_TEXT_LAYOUT_H
#define EMST_IO_TEXT_LAYOUT_H

#include "io/text/sample.h"

#define EMST_NO_ROW SIZE_MAX

/* Rows are those of the sample. */
typedef struct emst_layout {
    size_t width;
    size_t header;       /* or EMST_NO_ROW */
    size_t header_shift; /* 1 if the header has no cell above a column of row names, as in R */
    size_t first_row;    /* the sample's count if it has no data */
    size_t promised;     /* the rows that a count on the first line announces, or EMST_NO_ROW */
} emst_layout;

emst_status emst_find_layout(emst_reader *reader, const emst_sample *sample, emst_layout *layout);

#endif
