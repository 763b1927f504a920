/* Delimited text as a table: what its first rows show of each column, then one row at a time. */
#ifndef EMST_IO_TEXT_TABLE_H
#define EMST_IO_TEXT_TABLE_H

#include "io/columns.h"
#include "io/text/role.h"
#include "io/text/row.h"

/* Counts are over the sample. */
typedef struct emst_profile {
    emst_role role;
    uint16_t numbers, missing, texts;
    uint16_t fractions, damaged; /* both among the numbers */
    bool must_stay_empty;        /* it was passed over for having no values */
} emst_profile;

typedef struct emst_table {
    emst_reader *reader;
    emst_columns columns;
    emst_profile *profiles;
    emst_row row; /* the current one */
    size_t rows;  /* so far, the current one included */

    emst_splitter splitter;
    emst_notation notation;
    size_t promised_rows, promise_line;
    size_t blank_lines; /* since the last row; those that end the file are not empty rows */
} emst_table;

/* emst_table_close follows, whatever this returns. */
emst_status emst_table_open(emst_reader *reader, emst_table *table);
void emst_table_close(emst_table *table);

/* Moves to the next row that holds anything, if one is `*found`. */
emst_status emst_table_next(emst_table *table, bool *found);

static inline emst_cell emst_table_cell(const emst_table *table, size_t column) {
    return emst_row_cell(&table->splitter, &table->row, column);
}

/* Refuses a cell of the current row: as missing if it is, or else with "'cell' is `fault`". */
emst_status emst_table_refuse(const emst_table *table, size_t column, emst_status status,
                              const char *fault);

emst_status emst_table_refuse_number(const emst_table *table, size_t column);

static inline emst_status emst_table_number(const emst_table *table, size_t column, double *value) {
    return emst_cell_number(emst_table_cell(table, column), table->notation, value) &&
                   isfinite(*value)
               ? EMST_OK
               : emst_table_refuse_number(table, column);
}

/* Counts the columns with a role, and gives the last of them. */
size_t emst_table_find_role(const emst_table *table, emst_role role, size_t *column);

#endif
