#include "io/text/sample.h"

#include "io/text/role.h"

/* Wide tables get fewer rows, which bounds the time and memory. */
enum { FEWEST_ROWS = 4, ENOUGH_CELLS = 50000 };

/* `*is_short` tells whether the window ended before the sample was full. */
static emst_status split_window(emst_reader *reader, emst_sample *sample, bool *is_short) {
    emst_splitter *splitter = &sample->splitter;
    splitter->count = sample->count = 0;
    emst_row row = {.next = reader->next, .next_line = reader->line};
    size_t table_rows = 0;
    *is_short = false;
    while (sample->count < EMST_SAMPLE_ROWS &&
           (table_rows < FEWEST_ROWS || splitter->count < ENOUGH_CELLS)) {
        EMST_TRY(emst_split_row(reader, splitter, row.next, row.next_line, &row));
        if (!row.next || row.next == row.begin) {
            *is_short = !reader->at_end && table_rows < FEWEST_ROWS * FEWEST_ROWS;
            break;
        }
        emst_row *last = sample->count ? &sample->rows[sample->count - 1] : NULL;
        if (row.filled && row.comment && last && last->comment) {
            memmove(splitter->cells + last->first_cell, splitter->cells + row.first_cell,
                    row.count * sizeof *splitter->cells);
            row.first_cell = last->first_cell;
            sample->count--;
        }
        splitter->count = row.first_cell + (row.filled ? row.count : 0);
        if (row.filled)
            sample->rows[sample->count++] = row;
        table_rows += row.filled && !row.comment;
    }
    return EMST_OK;
}

bool emst_sample_holds_number(const emst_sample *sample, size_t row) {
    for (size_t column = 0; !sample->rows[row].comment && column < sample->rows[row].count;
         column++)
        if (emst_is_meant_as_number(emst_sample_cell(sample, row, column)))
            return true;
    return false;
}

size_t emst_sample_known_names(const emst_sample *sample, size_t row) {
    size_t known = 0;
    for (size_t column = 0; column < sample->rows[row].filled; column++)
        known += emst_role_of(emst_sample_cell(sample, row, column)) != EMST_ROLE_UNKNOWN;
    return known;
}

/* The earliest wins a tie. Where a delimiter was found at all, rows without it are short. */
static size_t commonest_width(const emst_sample *sample) {
    size_t widths[EMST_SAMPLE_ROWS], count = 0, best = 0, best_votes = 0;
    for (size_t row = 0; row < sample->count; row++)
        if (emst_sample_holds_number(sample, row))
            widths[count++] = sample->rows[row].count;
    for (size_t i = 0; i < count && 2 * best_votes <= count; i++) {
        size_t votes = 0;
        bool is_short = widths[i] == 1 && sample->splitter.delimiter != ' ';
        for (size_t k = i; k < count && !is_short; k++)
            votes += widths[k] == widths[i];
        if (votes > best_votes || !best) {
            best = widths[i];
            best_votes = votes;
        }
    }
    return best;
}

emst_status emst_sample_take(emst_reader *reader, char delimiter, emst_sample *sample) {
    emst_splitter_reset(&sample->splitter, delimiter);
    for (bool is_short;;) {
        EMST_TRY(split_window(reader, sample, &is_short));
        if (!is_short || (sample->count && emst_reader_held(reader) > EMST_MAX_LINE_BYTES))
            break;
        EMST_TRY(emst_reader_extend_line(reader));
    }
    for (size_t row = 0; row < sample->count; row++) {
        emst_cell *cells = sample->splitter.cells + sample->rows[row].first_cell;
        for (size_t column = 0; column < sample->rows[row].count; column++)
            cells[column].kind = emst_cell_classify(cells[column]);
    }
    sample->width = commonest_width(sample);
    return EMST_OK;
}
