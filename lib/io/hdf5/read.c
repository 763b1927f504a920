#include "io/growth.h"
#include "io/hdf5/turn.h"

typedef struct source {
    emst_reader *reader;
    emst_hdf5_turn turn;
    hid_t file;
    uint64_t file_bytes;
} source;

typedef struct dataset {
    hid_t handle, space;
    int axes; /* 0 unless it holds numbers */
    hsize_t shape[H5S_MAX_RANK];
    size_t item_bytes;
} dataset;

static emst_status check(source *in) {
    return *in->turn.cause
               ? EMST_MALFORMED(in->reader, 0, "HDF5 cannot read it: %s", in->turn.cause)
               : EMST_OK;
}

/* libhdf5 seeks, so a pipe or a gzipped file is first read into memory. */
static bool is_stream(const emst_reader *reader) {
    return !reader->file_bytes || reader->report->source.gzipped || strcmp(reader->path, "-") == 0;
}

static emst_status open_file(source *in) {
    emst_reader *reader = in->reader;
    hid_t access = emst_hdf5_keep(&in->turn, H5Pcreate(H5P_FILE_ACCESS));
    const char *path = reader->path;
    in->file_bytes = reader->file_bytes;
    if (is_stream(reader)) {
        in->file_bytes = emst_reader_held(reader);
        path = EMST_HDF5_MEMORY_NAME;
        emst_hdf5_ok(&in->turn, H5Pset_fapl_core(access, 1 << 20, false));
        emst_hdf5_ok(&in->turn, H5Pset_file_image(access, reader->buffer, in->file_bytes));
    }
    in->file = emst_hdf5_keep(&in->turn, H5Fopen(path, H5F_ACC_RDONLY, access));
    return check(in);
}

static emst_status check_version(source *in) {
    if (H5Aexists(in->file, EMST_HDF5_VERSION_ATTRIBUTE) <= 0)
        return EMST_OK;
    emst_hdf5_turn *turn = &in->turn;
    hid_t attribute =
        emst_hdf5_keep(turn, H5Aopen(in->file, EMST_HDF5_VERSION_ATTRIBUTE, H5P_DEFAULT));
    int version = 0;
    if (H5Sget_simple_extent_npoints(emst_hdf5_keep(turn, H5Aget_space(attribute))) == 1)
        emst_hdf5_ok(turn, H5Aread(attribute, H5T_NATIVE_INT, &version));
    if (version > EMST_HDF5_FORMAT_VERSION)
        return EMST_REFUSE(in->reader, EMST_ERROR_UNSUPPORTED, 0,
                           "its format version is %d, which needs a newer emst", version);
    return check(in);
}

/* The handle is negative if there is no such dataset. */
static dataset open_dataset(source *in, const char *name) {
    dataset set = {.handle = H5Dopen2(in->file, name, H5P_DEFAULT)};
    if (set.handle < 0)
        return set;
    emst_hdf5_keep(&in->turn, set.handle);
    set.space = emst_hdf5_keep(&in->turn, H5Dget_space(set.handle));
    hid_t type = emst_hdf5_keep(&in->turn, H5Dget_type(set.handle));
    set.item_bytes = H5Tget_size(type);
    set.shape[1] = 1;
    if (H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER)
        set.axes = H5Sget_simple_extent_dims(set.space, set.shape, NULL);
    return set;
}

/* The datasets of numbers, by their count of axes less one. */
typedef struct inventory {
    source *in;
    size_t counts[2];
    char *first[2];
    char lists[2][EMST_MESSAGE_SIZE];
} inventory;

static herr_t take_stock(hid_t group, const char *name, const H5L_info_t *link, void *data) {
    (void)group;
    inventory *found = data;
    if (link->type != H5L_TYPE_HARD)
        return 0;
    size_t handles = found->in->turn.handle_count;
    dataset set = open_dataset(found->in, name);
    emst_hdf5_release(&found->in->turn, handles);
    if (set.axes != 1 && set.axes != 2)
        return 0;
    size_t kind = (size_t)set.axes - 1;
    emst_append(found->lists[kind], ", ", "%s (%llu x %llu)", name,
                (unsigned long long)set.shape[0], (unsigned long long)set.shape[1]);
    if (found->counts[kind]++ == 0 && !(found->first[kind] = strdup(name)))
        return -1;
    return 0;
}

/* Tables come before lone columns, which beside a table are labels or the like. */
static emst_status choose(source *in, inventory *found, const char **name) {
    emst_hdf5_ok(&in->turn, H5Lvisit(in->file, H5_INDEX_NAME, H5_ITER_INC, take_stock, found));
    EMST_TRY(check(in));
    size_t kind = found->counts[1] > 0;
    if (*name)
        return EMST_REFUSE(in->reader, EMST_ERROR_ARGUMENT, 0,
                           "'%s' is not a dataset of numbers with one or two axes; the file has %s",
                           *name, found->counts[kind] ? found->lists[kind] : "none");
    if (!found->counts[kind])
        return EMST_MALFORMED(in->reader, 0, "it has no dataset of numbers with one or two axes");
    if (found->counts[kind] > 1)
        return EMST_MALFORMED(in->reader, 0, "--dataset must pick one of its %zu datasets: %s",
                              found->counts[kind], found->lists[kind]);
    *name = found->first[kind];
    return EMST_OK;
}

/* libhdf5 fills what was never written with zeros, and would do so for any shape that is claimed.
 */
static bool is_wholly_stored(source *in, const dataset *set, hsize_t stored, double bytes) {
    hid_t creation = emst_hdf5_keep(&in->turn, H5Dget_create_plist(set->handle));
    hsize_t chunk[2] = {1, 1}, written = 0;
    if (H5Pget_layout(creation) != H5D_CHUNKED)
        return (double)stored >= bytes && stored <= in->file_bytes;
    emst_hdf5_ok(&in->turn, H5Pget_chunk(creation, 2, chunk));
    emst_hdf5_ok(&in->turn, H5Dget_num_chunks(set->handle, set->space, &written));
    return stored <= in->file_bytes &&
           (double)written >= ceil((double)set->shape[0] / (double)chunk[0]) *
                                  ceil((double)set->shape[1] / (double)chunk[1]);
}

static emst_status check_size(source *in, const dataset *set, const char *name) {
    hsize_t longer = EMST_MAX(set->shape[0], set->shape[1]);
    EMST_TRY(emst_reader_check_shape(in->reader, 0, longer > EMST_MAX_FILE_EDGES ? longer : 0,
                                     EMST_MIN(set->shape[0], set->shape[1])));
    double bytes = (double)(set->shape[0] * set->shape[1]) * (double)set->item_bytes;
    hsize_t stored = H5Dget_storage_size(set->handle);
    if (bytes > 0 && !is_wholly_stored(in, set, stored, bytes))
        return EMST_MALFORMED(in->reader, 0,
                              "dataset '%s' claims %llu x %llu values, but the file does not hold "
                              "them all",
                              name, (unsigned long long)set->shape[0],
                              (unsigned long long)set->shape[1]);
    if (bytes > EMST_FREE_EXPANSION_BYTES && bytes > (double)stored * EMST_MAX_EXPANSION)
        return EMST_REFUSE(in->reader, EMST_ERROR_LIMIT, 0,
                           "dataset '%s' unpacks to more than the limit of %d times its size", name,
                           EMST_MAX_EXPANSION);
    return check(in);
}

/* Fills columns of the array from `first_column` on. */
static emst_status read_values(source *in, const dataset *set, emst_array *array,
                               size_t first_column) {
    hsize_t shape[2] = {array->rows, array->columns}, start[2] = {0, first_column};
    if (!array->rows || !array->columns)
        return EMST_OK;
    hid_t memory = H5S_ALL;
    if (set->shape[1] < array->columns) {
        memory = emst_hdf5_keep(&in->turn, H5Screate_simple(2, shape, NULL));
        emst_hdf5_ok(&in->turn,
                     H5Sselect_hyperslab(memory, H5S_SELECT_SET, start, NULL, set->shape, NULL));
    }
    emst_hdf5_ok(&in->turn, H5Dread(set->handle, H5T_NATIVE_DOUBLE, memory, H5S_ALL, H5P_DEFAULT,
                                    array->values));
    return check(in);
}

static emst_status read_names(source *in, emst_vertices *vertices) {
    emst_hdf5_turn *turn = &in->turn;
    dataset set = open_dataset(in, "names");
    hid_t type = set.handle < 0 ? set.handle : emst_hdf5_keep(turn, H5Dget_type(set.handle));
    if (type < 0 || H5Tis_variable_str(type) <= 0 ||
        H5Sget_simple_extent_dims(set.space, set.shape, NULL) != 1)
        return check(in);
    EMST_TRY(check_size(in, &set, "names"));
    char **names = calloc(set.shape[0] + 1, sizeof *names);
    if (!names)
        return EMST_OUT_OF_MEMORY(in->reader->error);
    emst_hdf5_ok(turn, H5Dread(set.handle, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, names));
    emst_status status = check(in);
    for (size_t i = 0; i < set.shape[0]; i++) {
        uint32_t index = 0;
        if (status == EMST_OK)
            status = emst_vertex_by_name(in->reader, vertices, names[i] ? names[i] : "", &index);
        if (status == EMST_OK && index != i)
            status = EMST_MALFORMED(in->reader, 0, "'names' has the same name twice");
        H5free_memory(names[i]);
    }
    free(names);
    return status;
}

static emst_status read_dataset(source *in, inventory *found, bool wants_edges, emst_array *array) {
    const char *name = in->reader->options.dataset;
    if (!name && wants_edges && open_dataset(in, "edges").axes == 2)
        name = "edges";
    dataset set = name ? open_dataset(in, name) : (dataset){0}, lengths = {0};
    if (set.axes != 1 && set.axes != 2) {
        EMST_TRY(choose(in, found, &name));
        set = open_dataset(in, name);
    }
    emst_append(in->reader->report->dataset, "", "%s", name);
    EMST_TRY(check_size(in, &set, name));
    if (wants_edges && strcmp(name + (*name == '/'), "edges") == 0 && set.shape[1] == 2)
        lengths = open_dataset(in, "lengths");
    bool has_lengths = lengths.axes == 1;
    if (has_lengths && lengths.shape[0] != set.shape[0])
        return EMST_MALFORMED(in->reader, 0, "'edges' and 'lengths' differ in their count of rows");
    if (has_lengths)
        EMST_TRY(check_size(in, &lengths, "lengths"));
    array->rows = set.shape[0];
    array->columns = set.shape[1] + has_lengths;
    EMST_TRY(EMST_RESERVE(array->values, array->capacity, array->rows * array->columns,
                          in->reader->error));
    EMST_TRY(read_values(in, &set, array, 0));
    return has_lengths ? read_values(in, &lengths, array, 2) : EMST_OK;
}

static emst_status read_file(emst_reader *reader, bool wants_edges, emst_array *array,
                             emst_vertices *vertices) {
    if (!emst_is_hdf5(reader))
        return EMST_MALFORMED(reader, 0, "it has no HDF5 signature");
    if (is_stream(reader))
        EMST_TRY(emst_reader_need(reader, SIZE_MAX));
    source in = {.reader = reader};
    inventory found = {.in = &in};
    emst_hdf5_begin(&in.turn);
    emst_status status = open_file(&in);
    if (status == EMST_OK)
        status = check_version(&in);
    if (status == EMST_OK)
        status = read_dataset(&in, &found, wants_edges, array);
    if (status == EMST_OK && vertices && strcmp(reader->report->dataset, "edges") == 0)
        status = read_names(&in, vertices);
    emst_hdf5_end(&in.turn);
    free(found.first[0]);
    free(found.first[1]);
    return status;
}

emst_status emst_hdf5_read(emst_reader *reader, emst_array *array) {
    return read_file(reader, false, array, NULL);
}

emst_status emst_hdf5_read_edges(emst_reader *reader, emst_array *array, emst_vertices *vertices) {
    return read_file(reader, true, array, vertices);
}
