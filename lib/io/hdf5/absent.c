/* Stands in for the HDF5 reader and writer in a build without libhdf5. */
#include "io/hdf5.h"

emst_status emst_hdf5_read(emst_reader *reader, emst_array *array) {
    (void)array;
    return EMST_REFUSE(reader, EMST_ERROR_UNSUPPORTED, 0, "this build has no HDF5");
}

emst_status emst_hdf5_read_edges(emst_reader *reader, emst_array *array, emst_vertices *vertices) {
    (void)vertices;
    return emst_hdf5_read(reader, array);
}

emst_status emst_hdf5_write(const emst_sheet *sheet) {
    return EMST_FAIL(sheet->error, EMST_ERROR_UNSUPPORTED, "%s: this build has no HDF5",
                     sheet->name);
}
