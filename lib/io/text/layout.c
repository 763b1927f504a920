#include "io/text/layout.h"

#include "io/text/role.h"

#include <stdlib.h>

/* Among fewer rows, a first row of 0,1 is as likely a point as any other. */
enum { ROWS_TO_DOUBT_NUMBERED_HEADER = 10 };

typedef struct survey {
    const emst_sample *sample;
    bool *is_numeric; /* for each of the sample's `width` columns */
} survey;

static void find_numeric_columns(const survey *table) {
    const emst_sample *sample = table->sample;
    size_t rows[EMST_SAMPLE_ROWS], count = 0;
    for (size_t row = 0; row < sample->count; row++)
        if (sample->rows[row].count == sample->width && emst_sample_holds_number(sample, row))
            rows[count++] = row;
    for (size_t column = 0; column < sample->width; column++) {
        size_t numbers = 0, texts = 0;
        for (size_t i = 0; i < count; i++) {
            emst_cell cell = emst_sample_cell(sample, rows[i], column);
            numbers += emst_is_meant_as_number(cell);
            texts += cell.kind == EMST_CELL_TEXT;
        }
        table->is_numeric[column] = numbers && numbers >= texts;
    }
}

/* What a row has in the numeric columns. */
typedef struct tally {
    size_t numbers, texts, missing, empty;
} tally;

static tally count_cells(const survey *table, size_t row, size_t shift) {
    tally cells = {0};
    for (size_t column = shift; column < table->sample->width; column++)
        if (table->is_numeric[column]) {
            emst_cell cell = emst_sample_cell(table->sample, row, column - shift);
            bool is_number = emst_is_meant_as_number(cell) || emst_cell_is_several_numbers(cell);
            cells.numbers += is_number;
            cells.texts += cell.kind == EMST_CELL_TEXT && !is_number;
            cells.missing += cell.kind == EMST_CELL_MISSING;
            cells.empty += cell.kind == EMST_CELL_EMPTY;
        }
    return cells;
}

static bool is_whole(emst_cell cell, int64_t *value) {
    return emst_parse_whole(cell.begin, cell.end, value);
}

/* Whether the cells from `column` on count upwards, as pandas names columns, or as years do. */
static bool counts_up(const emst_sample *sample, size_t row, size_t column, int64_t *first) {
    if (sample->rows[row].count != sample->width || column + 2 > sample->width ||
        !is_whole(emst_sample_cell(sample, row, column), first) || *first < 0)
        return false;
    for (size_t next = column + 1; next < sample->width; next++) {
        int64_t value;
        if (!is_whole(emst_sample_cell(sample, row, next), &value) || value < 0 ||
            (uint64_t)(value - *first) != next - column)
            return false;
    }
    return true;
}

static bool is_numbered_header(const emst_sample *sample, size_t row) {
    emst_cell corner = emst_sample_cell(sample, row, 0);
    int64_t first;
    return counts_up(sample, row, 1, &first) &&
           (corner.kind == EMST_CELL_EMPTY ? first == 0 : emst_role_of(corner) == EMST_ROLE_ID);
}

static size_t find_first_full_row(const survey *table) {
    const emst_sample *sample = table->sample;
    size_t first_with_number = sample->count;
    for (size_t row = 0; row < sample->count; row++) {
        if (!emst_sample_holds_number(sample, row) || is_numbered_header(sample, row))
            continue;
        tally cells = count_cells(table, row, 0);
        if (!cells.texts && !cells.missing && !cells.empty &&
            sample->rows[row].filled <= sample->width)
            return row;
        first_with_number = EMST_MIN(first_with_number, row);
    }
    return first_with_number;
}

static bool has_only_known_names(const emst_sample *sample, size_t row) {
    return emst_sample_known_names(sample, row) +
               (emst_sample_cell(sample, row, 0).kind == EMST_CELL_EMPTY) ==
           sample->rows[row].filled;
}

static bool names_columns(const survey *table, size_t row, size_t shift) {
    const emst_sample *sample = table->sample;
    tally cells = count_cells(table, row, shift);
    bool has_corner =
        table->is_numeric[0] && emst_sample_cell(sample, row, 0).kind == EMST_CELL_EMPTY;
    return sample->rows[row].filled + shift <= sample->width &&
           sample->rows[row].count + shift >= sample->width && cells.texts && !cells.numbers &&
           cells.empty <= (has_corner || cells.texts > 1);
}

/* R leaves the column of row names out of the header, and quotes or counts them. */
static bool is_above_row_names(const survey *table, size_t row, size_t full_row) {
    const emst_sample *sample = table->sample;
    if (row + 1 != full_row || sample->rows[row].count + 1 != sample->width ||
        !names_columns(table, row, 1))
        return false;
    emst_cell name = emst_sample_cell(sample, full_row, 0);
    bool counts = sample->width > 2;
    for (size_t below = full_row; counts && below < sample->count; below++) {
        int64_t value;
        counts = is_whole(emst_sample_cell(sample, below, 0), &value) &&
                 (uint64_t)value == below - full_row + 1;
    }
    return name.quoted || name.kind == EMST_CELL_TEXT || counts;
}

static bool is_units(const emst_sample *sample, size_t row) {
    bool has_unit = false;
    for (size_t column = 0; column < sample->rows[row].filled; column++) {
        emst_cell cell = emst_sample_cell(sample, row, column);
        has_unit |= cell.kind == EMST_CELL_TEXT;
        if (cell.kind == EMST_CELL_EMPTY || emst_cell_is_among(cell, "- ") ||
            (cell.kind == EMST_CELL_TEXT && (*cell.begin == '(' || *cell.begin == '[')))
            continue;
        if (!emst_cell_is_among(cell, "m km cm mm um nm ft in px pc s kg g deg degrees \xc2\xb0 "
                                      "\xc2\xb5m unit units "))
            return false;
    }
    return has_unit;
}

/* The lowest row that could be the header, unless a higher one has more of the usual names. */
static void find_header(const survey *table, size_t full_row, emst_layout *layout) {
    const emst_sample *sample = table->sample;
    size_t most_known = 0;
    for (size_t row = 0; row < full_row; row++) {
        if (sample->rows[row].comment || (layout->header != EMST_NO_ROW && is_units(sample, row)))
            continue;
        bool is_shifted = is_above_row_names(table, row, full_row);
        bool fits = is_shifted || names_columns(table, row, 0) || is_numbered_header(sample, row);
        size_t known = emst_sample_known_names(sample, row);
        if ((fits || (known && has_only_known_names(sample, row) && row + 1 == full_row)) &&
            known >= most_known) {
            most_known = known;
            layout->header = row;
            layout->header_shift = is_shifted;
            layout->width = fits ? sample->width : sample->rows[row].filled;
        }
    }
}

/* A row with a fault, which must be reported and not taken for a title. */
static bool is_meant_as_data(const survey *table, size_t row) {
    const emst_row *this = &table->sample->rows[row];
    tally cells = count_cells(table, row, 0);
    return !this->comment && (cells.numbers || cells.missing) &&
           (!cells.texts || (cells.numbers && this->count == table->sample->width));
}

/* Molecules' .xyz and scanners' .pts files start with the count, and .xyz with a title too. */
static size_t find_promise(const emst_sample *sample, size_t full_row) {
    int64_t count;
    bool is_promise = sample->splitter.delimiter == ' ' && sample->width >= 3 && full_row > 0 &&
                      full_row < sample->count && !sample->rows[0].comment &&
                      sample->rows[0].count == 1 &&
                      sample->rows[full_row].line <= sample->rows[0].line + 2 &&
                      is_whole(emst_sample_cell(sample, 0, 0), &count) && count >= 0;
    return is_promise ? (size_t)count : EMST_NO_ROW;
}

static emst_status doubt_numbered_header(emst_reader *reader, const emst_sample *sample,
                                         size_t row) {
    int64_t value;
    if (sample->count < row + ROWS_TO_DOUBT_NUMBERED_HEADER || !counts_up(sample, row, 0, &value) ||
        value != 0)
        return EMST_OK;
    for (size_t below = row + 1; below < sample->count; below++)
        for (size_t column = 0; column < sample->width; column++) {
            emst_cell cell = emst_sample_cell(sample, below, column);
            if (cell.kind == EMST_CELL_TEXT || is_whole(cell, &value))
                return EMST_OK;
        }
    return EMST_MALFORMED(reader, sample->rows[row].line,
                          "these may be values, or the column names that pandas writes; settle it "
                          "with --input-header yes or --input-header no");
}

static size_t skip_comments(const emst_sample *sample, size_t row) {
    return row + (row < sample->count && sample->rows[row].comment);
}

/* NumPy's savetxt puts its header in a comment. */
static void adopt_comment(const emst_reader *reader, const survey *table, emst_layout *layout) {
    const emst_sample *sample = table->sample;
    size_t row = layout->first_row - 1;
    if (layout->first_row && sample->rows[row].comment && names_columns(table, row, 0) &&
        (reader->options.columns || 2 * emst_sample_known_names(sample, row) > sample->width))
        layout->header = row;
}

static emst_status lay_out_numbers(emst_reader *reader, const survey *table, emst_layout *layout) {
    const emst_sample *sample = table->sample;
    find_numeric_columns(table);
    size_t full_row = find_first_full_row(table);
    layout->promised = find_promise(sample, full_row);
    if (layout->promised != EMST_NO_ROW) {
        layout->first_row = full_row;
        return EMST_OK;
    }
    find_header(table, full_row, layout);
    if (layout->header == EMST_NO_ROW) {
        while (layout->first_row < full_row && !is_meant_as_data(table, layout->first_row))
            layout->first_row++;
        if (reader->options.header == EMST_CHOICE_AUTO) {
            adopt_comment(reader, table, layout);
            return doubt_numbered_header(reader, sample, layout->first_row);
        }
        layout->header = EMST_MIN(layout->first_row, sample->count - 1);
    }
    layout->first_row = layout->header + 1;
    if (layout->first_row < full_row && is_units(sample, layout->first_row))
        layout->first_row++;
    return EMST_OK;
}

/* Without numbers there may still be a header, above no rows or above faulty ones. */
static emst_status lay_out_words(emst_reader *reader, const emst_sample *sample,
                                 emst_layout *layout) {
    size_t top = layout->first_row;
    bool is_alone = skip_comments(sample, top + 1) == sample->count;
    if (reader->options.header != EMST_CHOICE_YES && !emst_sample_known_names(sample, top) &&
        !(is_alone && sample->splitter.delimiter != ' '))
        return EMST_MALFORMED(reader, sample->rows[top].line,
                              "no column of numbers starts here or below; if the file is a table, "
                              "--delimiter says what parts its columns");
    layout->header = top;
    layout->width = sample->rows[top].filled;
    layout->first_row = top + 1;
    return EMST_OK;
}

emst_status emst_find_layout(emst_reader *reader, const emst_sample *sample, emst_layout *layout) {
    *layout = (emst_layout){.width = sample->width,
                            .header = EMST_NO_ROW,
                            .first_row = skip_comments(sample, 0),
                            .promised = EMST_NO_ROW};
    if (layout->first_row == sample->count)
        return EMST_OK;
    if (reader->options.header == EMST_CHOICE_NO) {
        layout->width = sample->width ? sample->width : sample->rows[layout->first_row].count;
        return EMST_OK;
    }
    if (!sample->width)
        return lay_out_words(reader, sample, layout);
    survey table = {sample, calloc(sample->width, sizeof(bool))};
    emst_status status = table.is_numeric ? lay_out_numbers(reader, &table, layout)
                                          : EMST_OUT_OF_MEMORY(reader->error);
    free(table.is_numeric);
    return status;
}
