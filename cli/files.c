#include "files.h"

#include "console.h"
#include "picture/picture.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_dash(const char *path) {
    return strcmp(path, "-") == 0;
}

/* A character device, such as a terminal or /dev/null, holds nothing that could be lost. */
static bool are_one_file(const char *a, int a_stream, const char *b, int b_stream) {
    struct stat first, second;
    return (is_dash(a) ? fstat(a_stream, &first) : stat(a, &first)) == 0 &&
           (is_dash(b) ? fstat(b_stream, &second) : stat(b, &second)) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino &&
           !S_ISCHR(first.st_mode) && !S_ISSOCK(first.st_mode);
}

bool emst_cli_is_standard_output(const char *path) {
    return path && (is_dash(path) || are_one_file(path, STDOUT_FILENO, "-", STDOUT_FILENO));
}

/* They need not exist yet. */
static bool are_one_output(const char *a, const char *b) {
    char copies[4][PATH_MAX];
    for (int i = 0; i < 4; i++)
        snprintf(copies[i], PATH_MAX, "%s", i % 2 ? b : a);
    return are_one_file(a, STDOUT_FILENO, b, STDOUT_FILENO) ||
           (strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
            are_one_file(dirname(copies[2]), -1, dirname(copies[3]), -1));
}

static emst_status check_output(const cli_settings *settings, const char *path, emst_error *error) {
    emst_format format = (emst_format)settings->output_format;
    return path == settings->output ? emst_output_check(path, &format, error)
                                    : emst_picture_check(path, error);
}

bool emst_cli_check_outputs(const cli_settings *settings, const char *input) {
    const char *paths[] = {settings->output, settings->picture, settings->rounds_picture};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (!paths[i])
            continue;
        if (input && are_one_file(input, STDIN_FILENO, paths[i], STDOUT_FILENO)) {
            emst_cli_say("%s: this output would overwrite the input", paths[i]);
            return false;
        }
        for (size_t earlier = 0; earlier < i; earlier++)
            if (paths[earlier] && are_one_output(paths[earlier], paths[i])) {
                emst_cli_say("%s: two outputs would go to this file", paths[i]);
                return false;
            }
        emst_error error;
        if (check_output(settings, paths[i], &error) != EMST_OK) {
            emst_cli_say("%s", error.message);
            return false;
        }
    }
    return true;
}

emst_read_options emst_cli_read_options(const cli_settings *settings) {
    return (emst_read_options){.size = sizeof(emst_read_options),
                               .format = (emst_format)settings->format,
                               .columns = settings->columns,
                               .dataset = settings->dataset,
                               .header = (emst_choice)settings->input_header,
                               .transpose = (emst_choice)settings->transpose,
                               .skip_lines = (size_t)settings->skip,
                               .delimiter = settings->delimiter,
                               .decimal = settings->decimal,
                               .sphere = settings->sphere,
                               .radius = settings->radius,
                               .progress = emst_cli_progress};
}

emst_write_options emst_cli_write_options(const cli_settings *settings) {
    return (emst_write_options){.size = sizeof(emst_write_options),
                                .format = (emst_format)settings->output_format,
                                .no_header = settings->no_header,
                                .round_column = settings->round_column,
                                .progress = emst_cli_progress};
}

emst_point_file *emst_cli_read_points(const cli_settings *settings, double *seconds) {
    emst_read_options options = emst_cli_read_options(settings);
    emst_point_file *points;
    cli_step step;
    emst_cli_step_begin(&step, NULL);
    if (!emst_cli_step_end(&step,
                           emst_read_points(settings->operands[0], &options, &points, &step.error)))
        return NULL;
    *seconds = step.seconds;
    emst_cli_show_note(points->source);
    return points;
}

void emst_cli_show_note(const emst_source *source) {
    if (*source->note)
        emst_cli_say("note: %s", source->note);
}

void emst_cli_put_source(cli_summary *summary, const cli_settings *settings,
                         const emst_source *source) {
    emst_cli_put_text(summary, "input", settings->operands[0]);
    if (summary->json) {
        emst_cli_put_text(summary, "format", emst_format_name(source->format));
        emst_cli_put_text(summary, "note", source->note);
    }
    emst_cli_put_text(summary, "dataset", source->dataset);
    emst_cli_put_text(summary, "edge_weight_type", source->weight_type);
    emst_cli_put_text(summary, "columns", source->columns_used);
    emst_cli_put_text(summary, "columns_passed", source->columns_passed);
    if (summary->json || source->empty_rows > 0)
        emst_cli_put_whole(summary, "empty_rows", source->empty_rows);
    if (summary->json || source->title_lines > 0)
        emst_cli_put_whole(summary, "title_lines", source->title_lines);
}
