/* What the command line asked for. flags.c says what each field means. */
#ifndef EMST_CLI_SETTINGS_H
#define EMST_CLI_SETTINGS_H

#include <emst/emst.h>

#include <stdbool.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

enum { MAX_OPERANDS = 2 };

#define NO_ROUND UINT64_MAX

/* A flag that was not given leaves zero, but for `round`, `distance`, `dimensions` and `seed`. */
typedef struct cli_settings {
    const char *operands[MAX_OPERANDS];
    bool help;

    const char *output;
    uint64_t output_format;
    bool no_header, round_column, json, statistics, quiet;

    uint64_t method, device, reduction, isa, threads, min_samples;
    bool allow_slow;

    const char *columns, *dataset;
    uint64_t format, input_header, transpose, skip;
    char delimiter, decimal;
    bool sphere;
    double radius;

    const char *picture, *rounds_picture, *title;
    uint64_t picture_size, round;

    uint64_t clusters, min_cluster_size, max_cluster_size, selection;
    double distance, epsilon;
    bool hdbscan, linkage, allow_single_cluster, strengths;

    const char *edge_columns;
    double tolerance;
    bool one_based, float32, ignore_lengths;

    uint64_t dimensions, seed;
} cli_settings;

#endif
