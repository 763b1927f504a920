#include "io/hdf5/turn.h"

#include <pthread.h>

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void emst_hdf5_begin(emst_hdf5_turn *turn) {
    *turn = (emst_hdf5_turn){0};
    pthread_mutex_lock(&library_lock);
    H5Eget_auto2(H5E_DEFAULT, &turn->printer, &turn->printer_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void emst_hdf5_end(emst_hdf5_turn *turn) {
    emst_hdf5_release(turn, 0);
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, turn->printer, turn->printer_data);
    pthread_mutex_unlock(&library_lock);
}

/* The deepest entry is the cause, except that a missing filter is named just above its plugin. */
static herr_t copy_cause(unsigned depth, const H5E_error2_t *entry, void *cause) {
    if (entry->desc && (depth == 0 || strstr(entry->desc, "required filter")))
        snprintf(cause, EMST_NAME_BYTES, "%s", entry->desc);
    return 0;
}

bool emst_hdf5_ok(emst_hdf5_turn *turn, int64_t result) {
    if (result < 0 && !*turn->cause) {
        snprintf(turn->cause, sizeof turn->cause, "no cause given");
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, copy_cause, turn->cause);
    }
    return result >= 0;
}

hid_t emst_hdf5_keep(emst_hdf5_turn *turn, hid_t handle) {
    if (emst_hdf5_ok(turn, handle))
        turn->handles[turn->handle_count++] = handle;
    return handle;
}

void emst_hdf5_release(emst_hdf5_turn *turn, size_t count) {
    while (turn->handle_count > count)
        H5Idec_ref(turn->handles[--turn->handle_count]);
}
