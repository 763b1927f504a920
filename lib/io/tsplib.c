#include "io/tsplib.h"

#include "io/growth.h"
#include "io/text/cell.h"

#include <strings.h>

#define NOT_STATED SIZE_MAX

static const char *const weight_types[] = {"",    "EUC_2D", "EUC_3D",  "CEIL_2D",
                                           "ATT", "GEO",    "EXPLICIT"};

/* The part of each row that a format lists. A triangle by columns is the other one by rows. */
typedef struct matrix_format {
    const char *name;
    bool lower, diagonal, upper;
} matrix_format;

static const matrix_format matrix_formats[] = {
    {"FULL_MATRIX", true, true, true},     {"UPPER_ROW", false, false, true},
    {"LOWER_COL", false, false, true},     {"LOWER_ROW", true, false, false},
    {"UPPER_COL", true, false, false},     {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_COL", false, true, true}, {"LOWER_DIAG_ROW", true, true, false},
    {"UPPER_DIAG_COL", true, true, false}};

typedef struct parser {
    emst_reader *reader;
    const char *at, *end; /* the rest of the current line; NULL at the end of the file */
    size_t line;
    size_t dimension, dimension_line;
    emst_weight_type type;
    const matrix_format *format;
} parser;

static bool is(emst_cell word, const char *name) {
    size_t length = strlen(name);
    return (size_t)(word.end - word.begin) == length && strncasecmp(word.begin, name, length) == 0;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static void skip_blanks(parser *file) {
    while (file->at < file->end && is_blank(*file->at))
        file->at++;
}

/* A colon ends a keyword, and is taken with it. */
static emst_cell take_word(parser *file) {
    emst_cell word = {.begin = file->at, .end = file->at};
    while (word.end < file->end && !is_blank(*word.end) && *word.end != ':')
        word.end++;
    file->at = word.end;
    skip_blanks(file);
    if (file->at < file->end && *file->at == ':') {
        file->at++;
        skip_blanks(file);
    }
    return word;
}

static emst_cell peek_word(parser file) {
    return take_word(&file);
}

/* Moves to the next line that is not blank. */
static emst_status next_line(parser *file) {
    do {
        file->line = file->reader->line;
        EMST_TRY(emst_reader_line(file->reader, &file->at, &file->end));
        if (!file->at)
            return EMST_OK;
        skip_blanks(file);
    } while (file->at == file->end);
    return EMST_OK;
}

static bool is_section(emst_cell word) {
    size_t length = strlen("_SECTION");
    return (size_t)(word.end - word.begin) > length &&
           strncasecmp(word.end - length, "_SECTION", length) == 0;
}

static bool section_has_ended(const parser *file) {
    return !file->at || (!emst_is_digit(*file->at) &&
                         (is(peek_word(*file), "EOF") || is_section(peek_word(*file))));
}

bool emst_is_tsplib(const emst_reader *reader) {
    parser file = {.at = reader->next};
    for (size_t numeric_lines = 0; file.at < reader->end && numeric_lines < 16;) {
        file.end = emst_find_line_end(file.at);
        skip_blanks(&file);
        numeric_lines += emst_is_digit(*file.at);
        emst_cell word = take_word(&file);
        if (emst_cell_is_among(word, "edge_weight_type node_coord_section edge_weight_section "
                                     "edge_data_section tour_section "))
            return true;
        file.at = file.end + 1;
    }
    return false;
}

static emst_status read_dimension(parser *file, emst_cell value) {
    double count;
    if (!emst_parse_double(value.begin, value.end, &count) || !(count >= 0) ||
        count != trunc(count))
        return EMST_MALFORMED(file->reader, file->line, "DIMENSION '%.*s' is not a count",
                              EMST_EXCERPT(value.begin, value.end));
    if (count > EMST_MAX_POINTS)
        return EMST_REFUSE(file->reader, EMST_ERROR_LIMIT, file->line,
                           "DIMENSION %.*s is past the limit of %d points",
                           EMST_EXCERPT(value.begin, value.end), EMST_MAX_POINTS);
    file->dimension = (size_t)count;
    file->dimension_line = file->line;
    return EMST_OK;
}

static emst_status read_weight_type(parser *file, emst_cell value) {
    for (int type = EMST_WEIGHT_EUC_2D; type <= EMST_WEIGHT_EXPLICIT; type++)
        if (is(value, weight_types[type])) {
            file->type = (emst_weight_type)type;
            snprintf(file->reader->report->weight_type, EMST_MESSAGE_SIZE, "%s",
                     weight_types[type]);
            return EMST_OK;
        }
    return EMST_REFUSE(
        file->reader, EMST_ERROR_UNSUPPORTED, file->line,
        "EDGE_WEIGHT_TYPE '%.*s' is not supported; EUC_2D, EUC_3D, CEIL_2D, ATT, GEO "
        "and EXPLICIT are",
        EMST_EXCERPT(value.begin, value.end));
}

static emst_status read_matrix_format(parser *file, emst_cell value) {
    for (size_t i = 0; i < sizeof matrix_formats / sizeof *matrix_formats; i++)
        if (is(value, matrix_formats[i].name))
            file->format = &matrix_formats[i];
    if (file->format || is(value, "FUNCTION"))
        return EMST_OK;
    return EMST_REFUSE(file->reader, EMST_ERROR_UNSUPPORTED, file->line,
                       "EDGE_WEIGHT_FORMAT '%.*s' is not supported",
                       EMST_EXCERPT(value.begin, value.end));
}

static emst_status read_keyword(parser *file, emst_cell key) {
    emst_cell value = take_word(file);
    if (is(key, "TYPE") && emst_cell_is_among(value, "atsp sop hcp tour "))
        return EMST_REFUSE(file->reader, EMST_ERROR_UNSUPPORTED, file->line,
                           "TYPE %.*s is not supported, as it has no symmetric distances",
                           EMST_EXCERPT(value.begin, value.end));
    return is(key, "DIMENSION")            ? read_dimension(file, value)
           : is(key, "EDGE_WEIGHT_TYPE")   ? read_weight_type(file, value)
           : is(key, "EDGE_WEIGHT_FORMAT") ? read_matrix_format(file, value)
                                           : EMST_OK;
}

static emst_status check_kind(const parser *file, bool wants_matrix) {
    if (!file->type || wants_matrix == (file->type == EMST_WEIGHT_EXPLICIT))
        return EMST_OK;
    return EMST_REFUSE(file->reader, EMST_ERROR_UNSUPPORTED, 0,
                       wants_matrix
                           ? "EDGE_WEIGHT_TYPE %s has coordinates, not edges; use `emst tree`"
                           : "EDGE_WEIGHT_TYPE %s has a matrix of distances, not "
                             "coordinates; use `emst graph`",
                       weight_types[file->type]);
}

/* Reads the keywords, passes other sections, and stops just after the name of the wanted one. */
static emst_status find_section(parser *file, bool wants_matrix) {
    const char *section = wants_matrix ? "EDGE_WEIGHT_SECTION" : "NODE_COORD_SECTION";
    for (;;) {
        EMST_TRY(next_line(file));
        emst_cell key = file->at ? take_word(file) : (emst_cell){0};
        if (!file->at || is(key, "EOF"))
            return EMST_MALFORMED(file->reader, file->line, "the file ends with no %s", section);
        if (is(key, section))
            break;
        EMST_TRY(read_keyword(file, key));
        EMST_TRY(check_kind(file, wants_matrix));
    }
    const char *lacking = !file->type                     ? "EDGE_WEIGHT_TYPE"
                          : !wants_matrix                 ? NULL
                          : !file->format                 ? "EDGE_WEIGHT_FORMAT"
                          : file->dimension == NOT_STATED ? "DIMENSION"
                                                          : NULL;
    return lacking
               ? EMST_MALFORMED(file->reader, file->line, "no %s comes before %s", lacking, section)
               : EMST_OK;
}

static emst_status take_number(parser *file, size_t column, double *value) {
    emst_cell word = {.begin = file->at, .end = file->at};
    while (word.end < file->end && !is_blank(*word.end))
        word.end++;
    file->at = word.end;
    skip_blanks(file);
    if (word.begin == word.end)
        return EMST_MALFORMED(file->reader, file->line, "column %zu: the value is missing", column);
    bool is_number = emst_cell_number(word, (emst_notation){.decimal = '.'}, value);
    if (is_number && isfinite(*value))
        return EMST_OK;
    return EMST_REFUSE(file->reader, is_number ? EMST_ERROR_NOT_FINITE : EMST_ERROR_FORMAT,
                       file->line, "column %zu: '%.*s' is not a %snumber", column,
                       EMST_EXCERPT(word.begin, word.end), is_number ? "finite " : "");
}

static emst_status read_point(parser *file, emst_array *points) {
    emst_reader *reader = file->reader;
    if (points->rows == file->dimension)
        return EMST_MALFORMED(reader, file->line, "this is past the %zu points of DIMENSION",
                              file->dimension);
    EMST_TRY(emst_reader_check_shape(reader, file->line, points->rows + 1, points->columns));
    EMST_TRY(EMST_RESERVE(points->values, points->capacity, (points->rows + 1) * points->columns,
                          reader->error));
    double id, *point = points->values + points->rows++ * points->columns;
    EMST_TRY(take_number(file, 1, &id));
    for (size_t axis = 0; axis < points->columns; axis++)
        EMST_TRY(take_number(file, axis + 2, &point[axis]));
    if (file->at < file->end)
        return EMST_MALFORMED(reader, file->line,
                              "column %zu: %s has only an id and %zu coordinates",
                              points->columns + 2, weight_types[file->type], points->columns);
    return EMST_OK;
}

/* A gzip checksum comes at the very end. */
static emst_status read_to_end(parser *file) {
    while (file->at && file->reader->report->source.gzipped)
        EMST_TRY(next_line(file));
    return EMST_OK;
}

emst_status emst_tsplib_points(emst_reader *reader, emst_array *points, emst_weight_type *type) {
    parser file = {.reader = reader, .dimension = NOT_STATED};
    EMST_TRY(find_section(&file, false));
    *type = file.type;
    points->columns = file.type == EMST_WEIGHT_EUC_3D ? 3 : 2;
    for (;;) {
        EMST_TRY(next_line(&file));
        bool is_full = points->rows == file.dimension;
        if (section_has_ended(&file) ||
            (is_full && memchr(file.at, ':', (size_t)(file.end - file.at))))
            break;
        EMST_TRY(read_point(&file, points));
    }
    if (file.dimension != NOT_STATED && points->rows < file.dimension)
        return EMST_MALFORMED(
            reader, file.line,
            "the coordinates end after %zu points, but DIMENSION on line %zu is %zu", points->rows,
            file.dimension_line, file.dimension);
    return read_to_end(&file);
}

/* `*column` counts the values of the current line. */
static emst_status take_weight(parser *file, size_t row, size_t *column, double *weight) {
    if (file->at == file->end) {
        EMST_TRY(next_line(file));
        *column = 0;
    }
    if (section_has_ended(file))
        return EMST_MALFORMED(file->reader, file->line,
                              "the matrix ends in row %zu, but DIMENSION on line %zu is %zu",
                              row + 1, file->dimension_line, file->dimension);
    return take_number(file, ++*column, weight);
}

static emst_status read_matrix(parser *file, emst_edge_list *list) {
    const matrix_format *format = file->format;
    size_t count = file->dimension, column = 0;
    for (size_t u = 0; u < count; u++) {
        size_t first = format->lower ? 0 : u + !format->diagonal;
        size_t last = format->upper ? count : u + format->diagonal;
        for (size_t v = first; v < last; v++) {
            double weight;
            EMST_TRY(take_weight(file, u, &column, &weight));
            if (v > u || (v < u && !format->upper))
                EMST_TRY(emst_edge_list_add(file->reader, list, (uint32_t)EMST_MIN(u, v),
                                            (uint32_t)EMST_MAX(u, v), weight));
            else if (v < u &&
                     list->file.edges[v * count - v * (v + 1) / 2 + u - v - 1].length != weight)
                return EMST_MALFORMED(file->reader, file->line,
                                      "column %zu: the matrix is not symmetric in rows %zu and %zu",
                                      column, v + 1, u + 1);
        }
    }
    return EMST_OK;
}

emst_status emst_tsplib_matrix(emst_reader *reader, emst_edge_list *list) {
    parser file = {.reader = reader, .dimension = NOT_STATED};
    EMST_TRY(find_section(&file, true));
    if (file.dimension && (uint64_t)file.dimension * (file.dimension - 1) / 2 > EMST_MAX_FILE_EDGES)
        return EMST_REFUSE(reader, EMST_ERROR_LIMIT, file.dimension_line,
                           "a matrix of DIMENSION %zu is past the limit of %d edges",
                           file.dimension, EMST_MAX_FILE_EDGES);
    EMST_TRY(read_matrix(&file, list));
    if (file.at == file.end)
        EMST_TRY(next_line(&file));
    if (!section_has_ended(&file))
        return EMST_MALFORMED(reader, file.line, "this is past the %s of DIMENSION %zu",
                              file.format->name, file.dimension);
    list->file.vertex_count = file.dimension;
    list->file.has_lengths = true;
    return read_to_end(&file);
}
