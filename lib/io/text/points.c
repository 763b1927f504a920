#include "io/text/points.h"

#include "io/growth.h"
#include "io/sphere.h"
#include "io/text/table.h"

/* Fewer rows count upwards by chance too often. */
enum { ROWS_TO_SUSPECT_IDS = 5 };

/* Why a column is no coordinate, or NULL. A column with both numbers and text stays, so that its
 * bad values are reported, unless it is almost all text. */
static const char *reason_to_pass(const emst_profile *profile, bool has_rows) {
    if (profile->texts > 9 * profile->numbers)
        return "text";
    if (has_rows && !profile->numbers)
        return "empty";
    if (profile->role == EMST_ROLE_ID && !profile->fractions)
        return "ids";
    bool is_label = profile->role == EMST_ROLE_LABEL || profile->role == EMST_ROLE_TARGET;
    return is_label && !profile->fractions ? "labels" : NULL;
}

/* Sets [*first, *last] to the roles that the header gives to coordinates, if it names any. */
static emst_status find_named_axes(emst_table *table, emst_role *first, emst_role *last) {
    size_t counts[EMST_ROLE_COUNT] = {0};
    for (size_t column = 0; column < table->columns.count; column++)
        counts[table->profiles[column].role]++;
    bool sphere = table->reader->options.sphere;
    bool has_degrees = counts[EMST_ROLE_LATITUDE] && counts[EMST_ROLE_LONGITUDE];
    bool has_axes = counts[EMST_ROLE_X] && counts[EMST_ROLE_Y] && !(sphere && has_degrees);
    if (!has_axes && !has_degrees)
        return EMST_OK;
    *first = has_axes ? EMST_ROLE_X : EMST_ROLE_LATITUDE;
    *last = !has_axes ? EMST_ROLE_LONGITUDE : sphere ? EMST_ROLE_Y : EMST_ROLE_Z;
    bool is_repeated = has_axes && has_degrees;
    for (emst_role role = *first; role <= *last; role++)
        is_repeated |= counts[role] > 1;
    return is_repeated ? EMST_MALFORMED(table->reader, 0,
                                        "the header names more than one set of coordinates; "
                                        "--columns says which to use")
                       : EMST_OK;
}

/* Beside x and y, a column of numbers called t or w may be a further axis. */
static emst_status pass_other_numbers(emst_table *table, size_t column, bool *is_first) {
    const char *name = table->columns.names[column];
    if (strlen(name) == 1 && !table->reader->options.sphere)
        return EMST_MALFORMED(table->reader, 0,
                              "column %zu (%s) may be a coordinate or not; --columns says which "
                              "to use",
                              column + 1, name);
    if (*is_first && !table->reader->options.sphere)
        EMST_NOTE(table->reader, "only the columns named as coordinates were used; --columns "
                                 "picks others");
    *is_first = false;
    emst_columns_pass(table->reader, &table->columns, column, "not named as a coordinate");
    return EMST_OK;
}

/* A named column without values is an unused one, such as "notes", only beside enough others. */
static bool lacks_its_values(const emst_table *table, size_t column, size_t numeric_columns) {
    const emst_profile *profile = &table->profiles[column];
    if (profile->numbers || profile->texts || profile->role == EMST_ROLE_ID ||
        profile->role == EMST_ROLE_LABEL)
        return false;
    return profile->missing || (table->columns.names && numeric_columns < 2);
}

static emst_status pick_coordinates(emst_table *table, bool *are_named) {
    emst_reader *reader = table->reader;
    emst_columns *columns = &table->columns;
    emst_role first = EMST_ROLE_COUNT, last = EMST_ROLE_COUNT;
    EMST_TRY(find_named_axes(table, &first, &last));
    *are_named = first != EMST_ROLE_COUNT;
    bool has_rows = false, is_first_other = true;
    size_t numeric_columns = 0;
    for (size_t column = 0; column < columns->count; column++) {
        has_rows |= table->profiles[column].numbers || table->profiles[column].texts;
        numeric_columns += !reason_to_pass(&table->profiles[column], true);
    }
    for (size_t column = 0; column < columns->count; column++) {
        emst_profile *profile = &table->profiles[column];
        const char *reason = reason_to_pass(profile, has_rows);
        bool is_picked = *are_named ? profile->role >= first && profile->role <= last
                                    : !reason || lacks_its_values(table, column, numeric_columns);
        profile->must_stay_empty =
            !*are_named && !is_picked && !profile->numbers && !profile->texts;
        if (is_picked)
            EMST_TRY(emst_columns_pick(reader, columns, column));
        else if (reason || profile->texts)
            emst_columns_pass(reader, columns, column, reason ? reason : "text");
        else
            EMST_TRY(pass_other_numbers(table, column, &is_first_other));
    }
    if (has_rows && !columns->picked_count)
        return EMST_MALFORMED(reader, reader->line,
                              "no column holds coordinates: %s; --columns says which to use",
                              reader->report->passed);
    return EMST_OK;
}

static void order_degrees(emst_table *table) {
    size_t *picked = table->columns.picked;
    if (table->columns.picked_count != 2)
        return;
    emst_role first = table->profiles[picked[0]].role, second = table->profiles[picked[1]].role;
    bool is_planar_order = first == EMST_ROLE_X && second == EMST_ROLE_Y;
    if (!table->reader->options.sphere) {
        if (EMST_MIN(first, second) == EMST_ROLE_LATITUDE &&
            EMST_MAX(first, second) == EMST_ROLE_LONGITUDE)
            EMST_NOTE(table->reader, "latitude and longitude were read as a plane; --sphere gives "
                                     "great-circle lengths");
    } else if (first == EMST_ROLE_LONGITUDE || second == EMST_ROLE_LATITUDE ||
               (is_planar_order && !table->reader->options.columns)) {
        size_t longitude = picked[0];
        picked[0] = picked[1];
        picked[1] = longitude;
    }
}

static emst_status check_empty_columns(const emst_table *table) {
    for (size_t column = 0; column < table->columns.count; column++)
        if (table->profiles[column].must_stay_empty &&
            emst_cell_classify(emst_table_cell(table, column)) == EMST_CELL_NUMBER)
            return emst_table_refuse(
                table, column, EMST_ERROR_FORMAT,
                "in a column whose earlier values are missing; --columns can leave it out");
    return EMST_OK;
}

/* `*last_is_total` tells whether the first cell of the last row calls it a total. */
static emst_status read_rows(emst_table *table, emst_array *points, bool *last_is_total) {
    emst_reader *reader = table->reader;
    const size_t *picked = table->columns.picked;
    size_t dimensions = points->columns = table->columns.picked_count;
    bool are_degrees =
        reader->options.sphere && dimensions == 2 && reader->options.transpose != EMST_CHOICE_YES;
    for (bool found;; points->rows++) {
        EMST_TRY(emst_table_next(table, &found));
        if (!found)
            return EMST_OK;
        if (points->rows == EMST_MAX_POINTS)
            return emst_reader_check_shape(reader, table->row.line, table->rows, dimensions);
        EMST_TRY(EMST_RESERVE(points->values, points->capacity, table->rows * dimensions + 1,
                              reader->error));
        double *point = points->values + points->rows * dimensions;
        for (size_t axis = 0; axis < dimensions; axis++) {
            EMST_TRY(emst_table_number(table, picked[axis], &point[axis]));
            const char *fault = are_degrees ? emst_degrees_fault(axis, point[axis]) : NULL;
            if (fault)
                return emst_table_refuse(table, picked[axis], EMST_ERROR_FORMAT, fault);
        }
        if (dimensions < table->columns.count)
            EMST_TRY(check_empty_columns(table));
        if (dimensions && picked[0] > 0)
            *last_is_total = emst_cell_is_among(emst_table_cell(table, 0), "total totals sum ");
    }
}

static bool last_row_is_sum(const emst_array *points) {
    for (size_t axis = 0; axis < points->columns; axis++) {
        double sum = 0, size = 0;
        for (size_t row = 0; row + 1 < points->rows; row++) {
            sum += points->values[row * points->columns + axis];
            size += fabs(points->values[row * points->columns + axis]);
        }
        /* The total was rounded for display. */
        if (fabs(sum - points->values[(points->rows - 1) * points->columns + axis]) > 1e-3 * size)
            return false;
    }
    return true;
}

/* Whether a column steps evenly from row to row. */
static bool is_even(const emst_array *points, size_t axis) {
    const double *values = points->values + axis;
    double step = values[points->columns] - values[0];
    for (size_t row = 2; row < points->rows; row++)
        if (fabs(values[row * points->columns] - values[0] - (double)row * step) >
            1e-9 * (double)row * fabs(step))
            return false;
    return true;
}

/* A first column of 0, 1, 2... or 1, 2, 3... beside two or more others may number the rows. */
static emst_status drop_row_numbers(emst_table *table, emst_array *points) {
    emst_columns *columns = &table->columns;
    if (points->columns < 3 || points->rows < ROWS_TO_SUSPECT_IDS ||
        (points->values[0] != 0 && points->values[0] != 1) ||
        points->values[points->columns] != points->values[0] + 1 || !is_even(points, 0))
        return EMST_OK;
    bool is_line = true, has_fractions = false;
    for (size_t axis = 1; axis < points->columns; axis++) {
        is_line &= is_even(points, axis);
        has_fractions |= table->profiles[columns->picked[axis]].fractions > 0;
    }
    if (is_line)
        return EMST_OK;
    if (!has_fractions)
        return EMST_MALFORMED(table->reader, 0,
                              "column %zu counts the rows, so it may be ids or a coordinate; "
                              "settle it with --columns, such as %zu-%zu or all",
                              columns->picked[0] + 1, columns->picked[1] + 1,
                              columns->picked[points->columns - 1] + 1);
    EMST_NOTE(table->reader,
              "column %zu counts the rows and was taken for ids; --columns all "
              "makes it a coordinate",
              columns->picked[0] + 1);
    emst_columns_pass(table->reader, columns, columns->picked[0], "ids");
    size_t kept = points->columns = --columns->picked_count;
    memmove(columns->picked, columns->picked + 1, kept * sizeof *columns->picked);
    for (size_t row = 0; row < points->rows; row++)
        memmove(points->values + row * kept, points->values + row * (kept + 1) + 1,
                kept * sizeof *points->values);
    return EMST_OK;
}

static emst_status read_table(emst_table *table, emst_array *points) {
    emst_reader *reader = table->reader;
    const char *list = reader->options.columns;
    bool is_settled = true, last_is_total = false;
    if (table->columns.count)
        EMST_TRY(list ? emst_columns_pick_list(reader, &table->columns, list)
                      : pick_coordinates(table, &is_settled));
    order_degrees(table);
    EMST_TRY(read_rows(table, points, &last_is_total));
    if (last_is_total && last_row_is_sum(points)) {
        points->rows--;
        EMST_NOTE(reader, "the last row is the total of the others, and was passed over");
    }
    if (reader->options.transpose == EMST_CHOICE_YES)
        EMST_TRY(emst_array_transpose(points, reader->error));
    else if (!is_settled)
        EMST_TRY(drop_row_numbers(table, points));
    emst_columns_report(reader, &table->columns);
    return EMST_OK;
}

emst_status emst_text_points(emst_reader *reader, emst_array *points) {
    emst_table table;
    emst_status status = emst_table_open(reader, &table);
    if (status == EMST_OK)
        status = read_table(&table, points);
    emst_table_close(&table);
    return status;
}
