/* The first rows of delimited text, from which its dialect and layout are worked out. */
#ifndef EMST_IO_TEXT_SAMPLE_H
#define EMST_IO_TEXT_SAMPLE_H

#include "io/text/row.h"

enum { EMST_SAMPLE_ROWS = 1000 };

typedef struct emst_sample {
    emst_splitter splitter;
    /* No empty rows, and of a run of comments only the last. The cells' kinds are set. */
    emst_row rows[EMST_SAMPLE_ROWS];
    size_t count;
    size_t width; /* the commonest among rows that hold a number; 0 if none does */
} emst_sample;

/* Takes nothing from the reader, but may move its window. */
emst_status emst_sample_take(emst_reader *reader, char delimiter, emst_sample *sample);

static inline emst_cell emst_sample_cell(const emst_sample *sample, size_t row, size_t column) {
    return emst_row_cell(&sample->splitter, &sample->rows[row], column);
}

static inline bool emst_is_meant_as_number(emst_cell cell) {
    return cell.kind == EMST_CELL_NUMBER || cell.kind == EMST_CELL_DAMAGED;
}

/* False for a comment. */
bool emst_sample_holds_number(const emst_sample *sample, size_t row);

/* How many of the cells are names with a role. */
size_t emst_sample_known_names(const emst_sample *sample, size_t row);

/* Finds the delimiter and notation that the options leave open, and takes the sample by them. */
emst_status emst_find_dialect(emst_reader *reader, emst_sample *sample, emst_notation *notation);

#endif
