/* What only a caller of libemst_io can see; the formats are tested through the program. */
#include <emst/io.h>

#include "support/testing.h"

#include <dirent.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/emst-io-XXXXXX";

/* Counts the files of the folder, and removes them if asked. */
static size_t visit_files(bool removes) {
    size_t count = 0;
    DIR *listing = opendir(".");
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !removes || unlink(entry->d_name) == 0;
    if (listing)
        closedir(listing);
    return count;
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int empty_folder(void **state) {
    (void)state;
    visit_files(true);
    return 0;
}

static int leave_folder(void **state) {
    (void)state;
    return rmdir(folder);
}

static double only_value(const char *path) {
    emst_point_file *file;
    assert_int_equal(emst_read_points(path, NULL, &file, NULL), EMST_OK);
    assert_int_equal(file->count, 1);
    double value = file->coordinates[0];
    emst_point_file_free(file);
    return value;
}

static const char *const endings[] = {"csv", "npy", "tsp", "tsv.gz", "h5"};

/* Returns NULL if every format gives back the same bits. */
static void *round_trip(void *name) {
    static const double points[] = {0.1, -0.0, 5e-324, 1.7976931348623157e308, 1e22, 1. / 3};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        if ((i == 3 && !emst_io_has_gzip()) || (i == 4 && !emst_io_has_hdf5()))
            continue;
        char path[32];
        snprintf(path, sizeof path, "%s.%s", (char *)name, endings[i]);
        emst_point_file *file = NULL;
        bool is_same = emst_write_points(path, points, 3, 2, NULL, NULL) == EMST_OK &&
                       emst_read_points(path, NULL, &file, NULL) == EMST_OK && file->count == 3;
        for (size_t at = 0; is_same && at < 6; at++)
            is_same = file->coordinates[at] == points[at] &&
                      !signbit(file->coordinates[at]) == !signbit(points[at]);
        emst_point_file_free(file);
        if (!is_same)
            return name;
    }
    return NULL;
}

static void threads_read_back_exactly(void **state) {
    (void)state;
    static char names[3][2] = {"a", "b", "c"};
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, round_trip, names[i]), 0);
    for (size_t i = 0; i < 3; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
}

static int cancel_at_the_end(const emst_progress *progress, void *data) {
    (void)data;
    return progress->fraction == 1;
}

static void an_earlier_file_stays_until_the_commit(void **state) {
    (void)state;
    assert_int_equal(emst_write_points("p.csv", &(double){1}, 1, 1, NULL, NULL), EMST_OK);
    emst_write_options options = {.size = sizeof options, .progress = cancel_at_the_end};
    assert_int_equal(emst_write_points("p.csv", &(double){2}, 1, 1, &options, NULL),
                     EMST_CANCELLED);
    assert_int_equal(emst_output_check("p.csv", NULL, NULL), EMST_OK);
    assert_int_equal(visit_files(false), 1);

    emst_output *output;
    assert_int_equal(emst_output_open("p.csv", &output, NULL), EMST_OK);
    assert_int_equal(emst_output_write(output, "3\n", 2, NULL), EMST_OK);
    assert_true(only_value("p.csv") == 1);
    assert_int_equal(emst_output_commit(output, NULL), EMST_OK);
    assert_true(only_value("p.csv") == 3);
    assert_int_equal(visit_files(false), 1);
}

static void links_and_permissions_are_kept(void **state) {
    (void)state;
    assert_int_equal(symlink("real.csv", "link.csv"), 0);
    assert_int_equal(emst_write_points("link.csv", &(double){1}, 1, 1, NULL, NULL), EMST_OK);
    assert_int_equal(chmod("real.csv", 0640), 0);
    assert_int_equal(emst_write_points("link.csv", &(double){2}, 1, 1, NULL, NULL), EMST_OK);
    struct stat status;
    assert_int_equal(stat("real.csv", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_true(only_value("real.csv") == 2);
}

static void misuse_is_an_error(void **state) {
    (void)state;
    emst_point_file *points;
    emst_error error;
    assert_int_equal(emst_read_points(NULL, NULL, &points, &error), EMST_ERROR_ARGUMENT);
    assert_int_equal(emst_read_points("-", &(emst_read_options){0}, &points, &error),
                     EMST_ERROR_ARGUMENT);
    assert_int_equal(emst_read_points("absent", NULL, &points, &error), EMST_ERROR_FILE);
    assert_contains(error.message, "absent: No such file");
    assert_int_equal(emst_read_points(".", NULL, &points, &error), EMST_ERROR_FILE);
    assert_null(points);
    assert_int_equal(emst_output_check(".", NULL, &error), EMST_ERROR_FILE);
    assert_int_equal(emst_write_edges("e.csv", NULL, 1, NULL, &error), EMST_ERROR_ARGUMENT);
    assert_int_equal(emst_write_edges("e.tsp", NULL, 0, NULL, &error), EMST_ERROR_UNSUPPORTED);
    assert_int_equal(emst_write_linkage("l.csv", (double[]){NAN, 1, 1, 2}, 1, NULL, &error),
                     EMST_ERROR_ARGUMENT);
    assert_int_equal(visit_files(false), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(threads_read_back_exactly, empty_folder),
        cmocka_unit_test_teardown(an_earlier_file_stays_until_the_commit, empty_folder),
        cmocka_unit_test_teardown(links_and_permissions_are_kept, empty_folder),
        cmocka_unit_test_teardown(misuse_is_an_error, empty_folder)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
