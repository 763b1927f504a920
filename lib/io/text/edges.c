/* The edges in delimited text. */
#include "io/edges.h"

#include "io/growth.h"
#include "io/text/table.h"

typedef struct edge_table {
    emst_table table;
    emst_edge_list *list;
    bool has_names;
    char *name;
    size_t name_capacity;
} edge_table;

/* Why a column is no part of an edge, or NULL. `spare` columns are more than an edge has. */
static const char *reason_to_pass(const edge_table *edges, size_t column, size_t spare) {
    const emst_table *table = &edges->table;
    const emst_profile *profile = &table->profiles[column];
    bool is_last = column + 1 == table->columns.count;
    if (!spare)
        return NULL;
    if (!profile->numbers && !profile->texts)
        return "empty";
    if (profile->role == EMST_ROLE_ID && column == 0)
        return "ids";
    if (!profile->numbers && (edges->list->is_tree || table->columns.picked_count >= 2))
        return "text";
    bool is_bare_round = edges->list->is_tree && !table->columns.names && is_last &&
                         table->columns.count == 4 && !profile->fractions;
    return profile->role == EMST_ROLE_ROUND || is_bare_round ? "rounds" : NULL;
}

static emst_status pick_by_names(emst_table *table, const size_t *named, size_t count) {
    for (size_t i = 0; i < count; i++)
        EMST_TRY(emst_columns_pick(table->reader, &table->columns, named[i]));
    for (size_t column = 0; column < table->columns.count; column++)
        if (column != named[0] && column != named[1] && column != named[count - 1])
            emst_columns_pass(table->reader, &table->columns, column,
                              "not named as part of an edge");
    return EMST_OK;
}

static emst_status pick_columns(edge_table *edges) {
    emst_table *table = &edges->table;
    if (table->reader->options.columns)
        return emst_columns_pick_list(table->reader, &table->columns,
                                      table->reader->options.columns);
    size_t named[3] = {0}, width = table->columns.count;
    if (emst_table_find_role(table, EMST_ROLE_FROM, &named[0]) == 1 &&
        (emst_table_find_role(table, EMST_ROLE_TO, &named[1]) == 1 ||
         emst_table_find_role(table, EMST_ROLE_TARGET, &named[1]) == 1)) {
        if (emst_table_find_role(table, EMST_ROLE_WEIGHT, &named[2]) == 1)
            return pick_by_names(table, named, 3);
        for (size_t column = 0; width == 3 && column < width; column++)
            if (column != named[0] && column != named[1] &&
                table->profiles[column].role == EMST_ROLE_UNKNOWN) {
                named[2] = column;
                return pick_by_names(table, named, 3);
            }
    }
    size_t fewest = edges->list->is_tree ? 2 : 3, spare = width > fewest ? width - fewest : 0;
    for (size_t column = 0; column < width; column++) {
        const char *reason = reason_to_pass(edges, column, spare);
        spare -= reason != NULL;
        if (reason)
            emst_columns_pass(table->reader, &table->columns, column, reason);
        else
            EMST_TRY(emst_columns_pick(table->reader, &table->columns, column));
    }
    return EMST_OK;
}

/* A few words among numbers are faults, not names. */
static bool ends_are_names(const emst_table *table) {
    const emst_profile *from = &table->profiles[table->columns.picked[0]];
    const emst_profile *to = &table->profiles[table->columns.picked[1]];
    int words = from->texts + from->damaged + to->texts + to->damaged;
    return 3 * words > from->texts + from->numbers + to->texts + to->numbers;
}

static emst_status read_end(edge_table *edges, size_t column, uint32_t *index) {
    emst_table *table = &edges->table;
    emst_edge_list *list = edges->list;
    emst_cell cell = emst_table_cell(table, column);
    if (edges->has_names && cell.begin < cell.end) {
        EMST_TRY(EMST_RESERVE(edges->name, edges->name_capacity,
                              (size_t)(cell.end - cell.begin) + 1, table->reader->error));
        if (emst_cell_copy(cell, edges->name) != strlen(edges->name))
            return emst_table_refuse(table, column, EMST_ERROR_FORMAT, "followed by a zero byte");
        return emst_vertex_by_name(table->reader, &list->vertices, edges->name, index);
    }
    int64_t whole;
    if (list->is_tree || !emst_parse_whole(cell.begin, cell.end, &whole)) {
        double number;
        EMST_TRY(emst_table_number(table, column, &number));
        const char *fault = emst_edge_end_fault(list, number);
        if (fault)
            return emst_table_refuse(table, column, EMST_ERROR_FORMAT, fault);
        whole = (int64_t)number;
    }
    return emst_edge_list_index(table->reader, list, whole, index);
}

static emst_status read_rows(edge_table *edges) {
    emst_table *table = &edges->table;
    bool found;
    EMST_TRY(emst_table_next(table, &found));
    if (!found)
        return EMST_OK;
    EMST_TRY(pick_columns(edges));
    EMST_TRY(emst_edge_list_shape(table->reader, edges->list, table->columns.picked_count));
    emst_columns_report(table->reader, &table->columns);
    edges->has_names = !edges->list->is_tree && ends_are_names(table);
    const size_t *picked = table->columns.picked;
    while (found) {
        emst_edge edge = {0};
        EMST_TRY(read_end(edges, picked[0], &edge.u));
        EMST_TRY(read_end(edges, picked[1], &edge.v));
        if (edges->list->file.has_lengths)
            EMST_TRY(emst_table_number(table, picked[2], &edge.length));
        EMST_TRY(emst_edge_list_add(table->reader, edges->list, edge.u, edge.v, edge.length));
        EMST_TRY(emst_table_next(table, &found));
    }
    return EMST_OK;
}

emst_status emst_text_edges(emst_reader *reader, emst_edge_list *list) {
    if (reader->options.transpose == EMST_CHOICE_YES)
        return EMST_REFUSE(reader, EMST_ERROR_UNSUPPORTED, 0,
                           "edges in text must be rows; --transpose is for arrays and points");
    edge_table edges = {.list = list};
    emst_status status = emst_table_open(reader, &edges.table);
    if (status == EMST_OK)
        status = read_rows(&edges);
    emst_table_close(&edges.table);
    free(edges.name);
    return status;
}
