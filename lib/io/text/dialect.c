/* Works out the delimiter and the decimal mark. */
#include "io/text/sample.h"

/* In so short a file, the titles may outnumber the data. */
enum { FEW_ROWS = 16 };

typedef enum fit { FIT_NONE, FIT_HEADER_ONLY, FIT_SOME_ROWS, FIT_UNTIDY, FIT_CLEAN } fit;

/* Whether rows of numbers have as many values each, as when runs of tabs only line them up. */
static bool is_aligned(const emst_sample *sample) {
    size_t first_values = 0;
    for (size_t row = 0; row < sample->count; row++) {
        if (!emst_sample_holds_number(sample, row))
            continue;
        size_t values = 0;
        for (size_t column = 0; column < sample->rows[row].count; column++)
            values += emst_sample_cell(sample, row, column).kind != EMST_CELL_EMPTY;
        if (first_values && values != first_values)
            return false;
        first_values = values;
    }
    return true;
}

/* `*regular` counts the rows that the delimiter splits as it does most. */
static fit judge(const emst_sample *sample, size_t *regular) {
    size_t rows = 0, split = 0, untidy = 0;
    bool splits_header = false;
    *regular = 0;
    for (size_t row = 0; row < sample->count; row++) {
        size_t count = sample->rows[row].count;
        rows += !sample->rows[row].comment;
        if (sample->rows[row].comment || count == 1)
            continue;
        if (!emst_sample_holds_number(sample, row)) {
            splits_header |= !sample->width || emst_sample_known_names(sample, row) == count;
            continue;
        }
        split++;
        *regular += count == sample->width;
        bool is_untidy = false;
        for (size_t column = 0; column < count; column++)
            is_untidy |= emst_cell_is_several_numbers(emst_sample_cell(sample, row, column));
        untidy += is_untidy;
    }
    if (!split)
        return splits_header ? FIT_HEADER_ONLY : FIT_NONE;
    if (sample->splitter.delimiter == '\t' && *regular < split && is_aligned(sample))
        return FIT_SOME_ROWS;
    if (!*regular || (rows > FEW_ROWS && 2 * *regular < rows))
        return FIT_SOME_ROWS;
    return 2 * untidy < split ? FIT_CLEAN : FIT_UNTIDY;
}

static emst_status find_delimiter(emst_reader *reader, emst_sample *sample) {
    char best = ' ';
    fit best_fit = FIT_NONE;
    size_t best_rows = 0, rows;
    for (const char *delimiter = EMST_DELIMITERS; *delimiter; delimiter++) {
        if (*delimiter == reader->options.decimal)
            continue;
        EMST_TRY(emst_sample_take(reader, *delimiter, sample));
        fit found = judge(sample, &rows);
        /* A title may split cleanly by a delimiter that the table does not use. */
        if (found > best_fit ? 2 * rows < best_rows : rows <= 2 * best_rows)
            continue;
        if (found == FIT_CLEAN && 2 * rows > sample->count)
            return EMST_OK;
        best = *delimiter;
        best_fit = found;
        best_rows = rows;
    }
    return emst_sample_take(reader, best, sample);
}

/* What the cells show of the decimal mark. Index 0 is for the point and 1 for the comma. */
typedef struct evidence {
    size_t certain[2], doubtful[2]; /* 1,5 is certain; 1,500 may be a thousand and a half */
    bool grouped[2];
    emst_cell doubtful_comma;
    size_t doubtful_line;
} evidence;

static void weigh(emst_cell cell, size_t line, evidence *seen) {
    bool plain[2], any[2];
    for (int mark = 0; mark < 2; mark++) {
        double value;
        plain[mark] = emst_cell_number(cell, (emst_notation){".,"[mark], false}, &value);
        any[mark] =
            plain[mark] || emst_cell_number(cell, (emst_notation){".,"[mark], true}, &value);
    }
    for (int mark = 0; mark < 2; mark++) {
        seen->certain[mark] += any[mark] && !any[!mark];
        seen->doubtful[mark] += plain[mark] && any[!mark] && !plain[!mark];
        seen->grouped[mark] |= any[mark] && !plain[0] && !plain[1];
    }
    if (!seen->doubtful_line && seen->doubtful[1]) {
        seen->doubtful_comma = cell;
        seen->doubtful_line = line;
    }
}

static emst_status find_notation(emst_reader *reader, const emst_sample *sample,
                                 emst_notation *notation) {
    *notation = (emst_notation){reader->options.decimal, true};
    if (notation->decimal)
        return EMST_OK;
    evidence seen = {0};
    for (size_t row = 0; row < sample->count; row++) {
        const emst_row *this = &sample->rows[row];
        for (size_t column = 0;
             !this->comment && this->count == sample->width && column < this->count; column++)
            if (emst_sample_cell(sample, row, column).kind == EMST_CELL_NUMBER)
                weigh(emst_sample_cell(sample, row, column), this->line, &seen);
    }
    char delimiter = sample->splitter.delimiter;
    bool is_comma = seen.certain[1] > seen.certain[0];
    if (!seen.certain[0] && !seen.certain[1] && seen.doubtful[1]) {
        if (delimiter != ';' || seen.doubtful[0])
            return EMST_MALFORMED(reader, seen.doubtful_line,
                                  "the comma in '%.*s' may mark decimals or thousands; settle it "
                                  "with --decimal , or --decimal .",
                                  EMST_EXCERPT(seen.doubtful_comma.begin, seen.doubtful_comma.end));
        is_comma = true;
    }
    /* Beside decimal points, a quoted "1,500" is how a spreadsheet saves thousands. */
    bool is_quoted_group = !is_comma && delimiter == ',' && seen.doubtful[1];
    *notation = (emst_notation){is_comma ? ',' : '.', seen.grouped[is_comma] || is_quoted_group};
    return EMST_OK;
}

emst_status emst_find_dialect(emst_reader *reader, emst_sample *sample, emst_notation *notation) {
    char delimiter = reader->options.delimiter;
    EMST_TRY(delimiter ? emst_sample_take(reader, delimiter, sample)
                       : find_delimiter(reader, sample));
    return find_notation(reader, sample, notation);
}
