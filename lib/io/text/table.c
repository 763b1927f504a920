#include "io/text/table.h"

#include "io/text/layout.h"

#include <stdlib.h>

static emst_status name_columns(emst_table *table, const emst_sample *sample,
                                const emst_layout *layout) {
    emst_columns *columns = &table->columns;
    if (!(columns->names = calloc(columns->count, sizeof *columns->names)))
        return EMST_OUT_OF_MEMORY(table->reader->error);
    for (size_t column = 0; column < columns->count; column++) {
        size_t cell = column < layout->header_shift ? SIZE_MAX : column - layout->header_shift;
        emst_cell name = emst_sample_cell(sample, layout->header, cell);
        if (!(columns->names[column] = malloc((size_t)(name.end - name.begin) + 1)))
            return EMST_OUT_OF_MEMORY(table->reader->error);
        emst_cell_copy(name, columns->names[column]);
        table->profiles[column].role =
            name.kind == EMST_CELL_EMPTY ? EMST_ROLE_ID : emst_role_of(name);
    }
    return EMST_OK;
}

static void profile_columns(emst_table *table, const emst_sample *sample, size_t first_row) {
    for (size_t row = first_row; row < sample->count; row++) {
        size_t count = sample->rows[row].comment ? 0 : sample->rows[row].count;
        for (size_t column = 0; column < EMST_MIN(count, table->columns.count); column++) {
            emst_cell cell = emst_sample_cell(sample, row, column);
            emst_profile *profile = &table->profiles[column];
            double value;
            if (cell.kind == EMST_CELL_TEXT)
                profile->texts++;
            if (cell.kind == EMST_CELL_MISSING)
                profile->missing++;
            if (cell.kind == EMST_CELL_DAMAGED)
                profile->damaged++;
            if (emst_is_meant_as_number(cell))
                profile->numbers++;
            if (emst_cell_number(cell, table->notation, &value) && value != trunc(value))
                profile->fractions++;
        }
    }
}

/* Leaves the reader just below the header or the last title. */
static void pass_top(emst_reader *reader, const emst_sample *sample, const emst_layout *layout) {
    for (size_t row = 0; row < layout->first_row; row++) {
        reader->report->source.title_lines += !sample->rows[row].comment && row != layout->header;
        reader->next = sample->rows[row].next;
        reader->line = sample->rows[row].next_line;
    }
}

static emst_status study(emst_table *table, emst_sample *sample) {
    emst_reader *reader = table->reader;
    emst_layout layout;
    EMST_TRY(emst_find_dialect(reader, sample, &table->notation));
    EMST_TRY(emst_find_layout(reader, sample, &layout));
    if (!(table->profiles = calloc(layout.width + 1, sizeof *table->profiles)))
        return EMST_OUT_OF_MEMORY(reader->error);
    table->columns.count = layout.width;
    if (layout.header != EMST_NO_ROW && layout.width)
        EMST_TRY(name_columns(table, sample, &layout));
    profile_columns(table, sample, layout.first_row);
    table->promised_rows = layout.promised;
    table->promise_line = layout.promised == EMST_NO_ROW ? 0 : sample->rows[0].line;
    pass_top(reader, sample, &layout);
    emst_splitter_reset(&table->splitter, sample->splitter.delimiter);
    return EMST_OK;
}

emst_status emst_table_open(emst_reader *reader, emst_table *table) {
    *table = (emst_table){.reader = reader};
    emst_sample *sample = calloc(1, sizeof *sample);
    if (!sample)
        return EMST_OUT_OF_MEMORY(reader->error);
    emst_status status = study(table, sample);
    free(sample->splitter.cells);
    free(sample);
    return status;
}

void emst_table_close(emst_table *table) {
    emst_columns_free(&table->columns);
    free(table->profiles);
    free(table->splitter.cells);
}

/* What else a fault may mean, where the reading was a guess. */
static const char *hint_for_top(const emst_table *table) {
    return table->rows == 1 && !table->columns.names
               ? "; if this line is a title or header, use --skip or --input-header yes"
               : "";
}

/* A last column of text may hold the delimiter. Between blanks, a lost value would shift others. */
static emst_status check_width(const emst_table *table) {
    const emst_row *row = &table->row;
    size_t width = table->columns.count;
    bool ends_in_text =
        width && table->profiles[width - 1].texts > table->profiles[width - 1].numbers;
    if (row->filled > width
            ? ends_in_text &&
                  emst_cell_classify(emst_table_cell(table, width - 1)) == EMST_CELL_TEXT
            : table->splitter.delimiter != ' ' || row->count + ends_in_text >= width)
        return EMST_OK;
    bool may_be_decimal = row->filled > width && table->splitter.delimiter == ',';
    return EMST_MALFORMED(table->reader, row->line,
                          "column %zu: the row has %zu value%s, but the table has %zu column%s%s%s",
                          EMST_MIN(row->filled, width) + 1, row->filled,
                          row->filled == 1 ? "" : "s", width, width == 1 ? "" : "s",
                          may_be_decimal ? "; a comma inside a value needs quotes or --decimal ,"
                                         : "",
                          hint_for_top(table));
}

/* "#12,0.5,0.7" may be a row whose name starts with the mark. */
static emst_status check_comment(const emst_table *table) {
    const emst_row *row = &table->row;
    size_t width = table->columns.count;
    if (width < 2 || row->count != width || table->profiles[0].numbers > table->profiles[0].texts ||
        emst_table_cell(table, 0).begin != row->comment + 1 ||
        emst_cell_classify(emst_table_cell(table, width - 1)) != EMST_CELL_NUMBER)
        return EMST_OK;
    return EMST_MALFORMED(table->reader, row->line,
                          "this may be a comment or a row; put a space after the %c of a comment, "
                          "or quotes around a name",
                          *row->comment);
}

static emst_status check_promise(const emst_table *table) {
    if (!table->promise_line || table->rows == table->promised_rows)
        return EMST_OK;
    return EMST_MALFORMED(table->reader, table->promise_line,
                          "it has one value, %zu, which is not the count of the %zu rows below; "
                          "--skip passes over it",
                          table->promised_rows, table->rows);
}

emst_status emst_table_next(emst_table *table, bool *found) {
    emst_reader *reader = table->reader;
    emst_row *row = &table->row;
    for (*found = false;;) {
        if (reader->next == reader->end && reader->at_end)
            return check_promise(table);
        table->splitter.count = 0;
        EMST_TRY(emst_split_row(reader, &table->splitter, reader->next, reader->line, row));
        if (!row->next) {
            EMST_TRY(emst_reader_extend_line(reader));
            continue;
        }
        reader->next = row->next;
        reader->line = row->next_line;
        if (row->comment) {
            EMST_TRY(check_comment(table));
        } else if (!row->filled) {
            reader->report->source.empty_rows += row->count > 1;
            table->blank_lines += row->count <= 1;
        } else {
            reader->report->source.empty_rows += table->blank_lines;
            table->blank_lines = 0;
            table->rows++;
            *found = true;
            return row->count == table->columns.count ? EMST_OK : check_width(table);
        }
    }
}

static emst_status refuse(const emst_table *table, size_t column, emst_status status,
                          const char *fault, const char *hint) {
    char place[EMST_MESSAGE_SIZE] = "";
    emst_append(place, "", "column %zu", column + 1);
    if (table->columns.names && *table->columns.names[column])
        emst_append(place, " ", "(%s)", emst_columns_label(&table->columns, column).text);
    emst_cell cell = emst_table_cell(table, column);
    if (cell.begin == cell.end)
        return EMST_MALFORMED(table->reader, table->row.line, "%s: the value is missing%s", place,
                              hint);
    return EMST_REFUSE(table->reader, status, table->row.line, "%s: '%.*s' is %s%s", place,
                       EMST_EXCERPT(cell.begin, cell.end), fault, hint);
}

emst_status emst_table_refuse(const emst_table *table, size_t column, emst_status status,
                              const char *fault) {
    return refuse(table, column, status, fault, hint_for_top(table));
}

emst_status emst_table_refuse_number(const emst_table *table, size_t column) {
    emst_cell cell = emst_table_cell(table, column);
    double value;
    if (emst_cell_number(cell, table->notation, &value))
        return refuse(table, column, EMST_ERROR_NOT_FINITE,
                      emst_is_digit(cell.end[-1]) ? "outside the range of a double"
                                                  : "not a finite number",
                      "");
    if (emst_cell_classify(cell) == EMST_CELL_NUMBER)
        return refuse(table, column, EMST_ERROR_FORMAT,
                      table->notation.decimal == '.' ? "not a number with a decimal point"
                                                     : "not a number with a decimal comma",
                      "; --decimal says which mark the file uses");
    char hint[EMST_MESSAGE_SIZE] = "";
    emst_append(hint, "", "%s", hint_for_top(table));
    if (!*hint && !table->reader->options.columns && table->profiles[column].texts > 1)
        emst_append(hint, "", "; %s can leave the column out", table->reader->columns_flag);
    return refuse(table, column, EMST_ERROR_FORMAT, "not a number", hint);
}

size_t emst_table_find_role(const emst_table *table, emst_role role, size_t *column) {
    size_t count = 0;
    for (size_t at = 0; at < table->columns.count; at++)
        if (table->profiles[at].role == role) {
            *column = at;
            count++;
        }
    return count;
}
