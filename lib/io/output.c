/* A file is written beside its place under a hidden name, and renamed once it is whole. */
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#if EMST_HAS_ZLIB
#include <zlib.h>
#endif

enum { BUFFER_BYTES = 1 << 18, MOST_LINKS = 40 };

struct emst_output {
    char name[EMST_NAME_BYTES];
    char target[PATH_MAX], draft[PATH_MAX]; /* the draft is empty when writing directly */
    int descriptor;
    struct gzFile_s *stream; /* owns the descriptor */
    int failure;             /* the first errno */
    size_t buffered;
    char buffer[BUFFER_BYTES];
};

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* realpath would not do: the file at the end of the links need not exist. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0; length < PATH_MAX && links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t size = readlink(target, link, sizeof link);
        if (size < 0)
            return true;
        length = link[0] == '/' ? 0 : folder_length(target);
        length += snprintf(target + length, (size_t)(PATH_MAX - length), "%.*s", (int)size, link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

static int open_draft(emst_output *output) {
    static atomic_uint serial;
    for (;;) {
        int length =
            snprintf(output->draft, PATH_MAX, "%.*s.emst-%ld-%u.part",
                     folder_length(output->target), output->target, (long)getpid(), serial++);
        errno = ENAMETOOLONG;
        int descriptor = length < PATH_MAX
                             ? open(output->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                             : -1;
        if (descriptor >= 0)
            return descriptor;
        output->draft[0] = '\0';
        if (errno != EEXIST)
            return -1;
    }
}

static bool is_standard_output(const char *path) {
    struct stat file, stream;
    return strcmp(path, "-") == 0 ||
           (stat(path, &file) == 0 && fstat(STDOUT_FILENO, &stream) == 0 &&
            file.st_dev == stream.st_dev && file.st_ino == stream.st_ino);
}

/* Returns false with errno set. A trial leaves a FIFO or device unopened. */
static bool open_descriptor(emst_output *output, const char *path, bool is_trial) {
    if (is_standard_output(path))
        return (output->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0;
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return false;
    if (exists && !S_ISREG(earlier.st_mode))
        return (is_trial && !S_ISDIR(earlier.st_mode)) ||
               (output->descriptor = open(path, O_WRONLY | O_CLOEXEC)) >= 0;
    if (!follow_links(path, output->target) || (output->descriptor = open_draft(output)) < 0)
        return false;
    /* Some file systems have no permissions, which is no reason to fail. */
    if (exists)
        fchmod(output->descriptor, earlier.st_mode & 0777);
    return true;
}

static emst_status open_output(const char *path, bool is_trial, emst_output **opened,
                               emst_error *error) {
    if (!path)
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "the path is NULL");
    bool compresses = emst_has_ending(path, ".gz");
    if (compresses && !EMST_HAS_ZLIB)
        return EMST_FAIL(error, EMST_ERROR_UNSUPPORTED, "%s: this build has no zlib", path);
    emst_output *output = *opened = calloc(1, sizeof *output);
    if (!output)
        return EMST_OUT_OF_MEMORY(error);
    output->descriptor = -1;
    emst_name_file(output->name, path, "standard output");
    if (!open_descriptor(output, path, is_trial))
        return emst_system_failure(output->name, error);
#if EMST_HAS_ZLIB
    /* Digits hardly shrink further at the slower levels. */
    if (compresses && !is_trial && !(output->stream = gzdopen(output->descriptor, "wb1")))
        return EMST_OUT_OF_MEMORY(error);
#endif
    return EMST_OK;
}

emst_status emst_output_try(const char *path, emst_error *error) {
    emst_output *output = NULL;
    emst_status status = open_output(path, true, &output, error);
    emst_output_discard(output);
    return status;
}

emst_status emst_output_open(const char *path, emst_output **output, emst_error *error) {
    if (!output)
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "output is NULL");
    *output = NULL;
    emst_status status = open_output(path, false, output, error);
    if (status != EMST_OK) {
        emst_output_discard(*output);
        *output = NULL;
    }
    return status;
}

static void record_failure(emst_output *output, bool has_failed) {
    if (has_failed && !output->failure)
        output->failure = errno ? errno : EIO;
}

static ssize_t write_some(emst_output *output, const char *bytes, size_t size) {
#if EMST_HAS_ZLIB
    if (output->stream)
        return gzwrite(output->stream, bytes, (unsigned)size);
#endif
    return write(output->descriptor, bytes, size);
}

static void flush(emst_output *output) {
    for (size_t done = 0; done < output->buffered && !output->failure;) {
        errno = 0;
        ssize_t count = write_some(output, output->buffer + done, output->buffered - done);
        record_failure(output, count <= 0 && (output->stream || errno != EINTR));
        done += (size_t)EMST_MAX(count, 0);
    }
    output->buffered = 0;
}

static emst_status report(const emst_output *output, emst_error *error) {
    if (!output->failure)
        return EMST_OK;
    errno = output->failure;
    return emst_system_failure(output->name, error);
}

emst_status emst_output_write(emst_output *output, const void *bytes, size_t size,
                              emst_error *error) {
    if (!output || (size && !bytes))
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "output or bytes is NULL");
    for (size_t done = 0, step; done < size && !output->failure; done += step) {
        step = EMST_MIN(size - done, BUFFER_BYTES - output->buffered);
        memcpy(output->buffer + output->buffered, (const char *)bytes + done, step);
        if ((output->buffered += step) == BUFFER_BYTES)
            flush(output);
    }
    return report(output, error);
}

static void close_output(emst_output *output) {
    errno = 0;
#if EMST_HAS_ZLIB
    if (output->stream)
        record_failure(output, gzclose(output->stream) != Z_OK);
#endif
    if (!output->stream && output->descriptor >= 0)
        record_failure(output, close(output->descriptor) != 0);
    output->stream = NULL;
    output->descriptor = -1;
}

emst_status emst_output_commit(emst_output *output, emst_error *error) {
    if (!output)
        return EMST_FAIL(error, EMST_ERROR_ARGUMENT, "output is NULL");
    flush(output);
    close_output(output);
    if (!output->failure && *output->draft)
        record_failure(output, rename(output->draft, output->target) != 0);
    if (!output->failure)
        output->draft[0] = '\0';
    emst_status status = report(output, error);
    emst_output_discard(output);
    return status;
}

void emst_output_discard(emst_output *output) {
    if (!output)
        return;
    close_output(output);
    if (*output->draft)
        unlink(output->draft);
    free(output);
}
