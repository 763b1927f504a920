/* NumPy's .npy files, versions 1 to 3. */
#ifndef EMST_IO_NPY_H
#define EMST_IO_NPY_H

#include "io/array.h"
#include "io/sheet.h"

bool emst_is_npy(const emst_reader *reader);

/* An array with one axis is one column. */
emst_status emst_npy_read(emst_reader *reader, emst_array *array);

emst_status emst_npy_write(const emst_sheet *sheet);

#endif
