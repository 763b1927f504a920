/* HDF5 files, through libhdf5. */
#ifndef EMST_IO_HDF5_H
#define EMST_IO_HDF5_H

#include "io/array.h"
#include "io/sheet.h"
#include "io/vertices.h"

/* The signature may follow a user block, as in MATLAB's files. */
static inline bool emst_is_hdf5(const emst_reader *reader) {
    static const char signature[] = "\x89HDF\r\n\x1a\n";
    for (size_t at = 0; at + strlen(signature) <= emst_reader_held(reader); at = at ? 2 * at : 512)
        if (memcmp(reader->next + at, signature, strlen(signature)) == 0)
            return true;
    return false;
}

/* Reads options.dataset, or the only suitable one. */
emst_status emst_hdf5_read(emst_reader *reader, emst_array *array);

/* The same, but "edges" and "lengths" are read as one array. Unless `vertices` is NULL, it gets the
 * "names" that the ends index, if there are any. */
emst_status emst_hdf5_read_edges(emst_reader *reader, emst_array *array, emst_vertices *vertices);

emst_status emst_hdf5_write(const emst_sheet *sheet);

#endif
