#include "console.h"
#include "flags.h"
#include "solution.h"

#include <emst/cluster.h>
#include <emst/forest.h>

#include <math.h>
#include <stdlib.h>

typedef enum cluster_rule { BY_HDBSCAN, BY_COUNT, BY_DISTANCE, BY_ROUND, AS_LINKAGE } cluster_rule;

static const char *const rule_names[] = {"hdbscan", "count", "distance", "round", "linkage"};

typedef struct clustering {
    cluster_rule rule;
    size_t min_size, cluster_count;
    int32_t *labels;
    double *strengths, *linkage;
} clustering;

static int choose_rule(const cli_settings *settings, clustering *result) {
    const bool asked[] = {[BY_HDBSCAN] = settings->hdbscan,
                          [BY_COUNT] = settings->clusters > 0,
                          [BY_DISTANCE] = !isnan(settings->distance),
                          [BY_ROUND] = settings->round != NO_ROUND,
                          [AS_LINKAGE] = settings->linkage};
    int rules = 0;
    for (cluster_rule rule = BY_HDBSCAN; rule <= AS_LINKAGE; rule++)
        if (asked[rule]) {
            result->rule = rule;
            rules++;
        }
    if (rules > 1)
        return emst_cli_misuse(
            "give only one of --hdbscan, --clusters, --distance, --round and --linkage");
    bool is_hdbscan = result->rule == BY_HDBSCAN;
    if (!is_hdbscan && (settings->strengths || settings->selection || settings->epsilon > 0 ||
                        settings->max_cluster_size || settings->allow_single_cluster))
        return emst_cli_misuse("--strengths, --selection, --epsilon, --max-cluster-size and "
                               "--allow-single-cluster are for HDBSCAN* only");
    if (settings->min_cluster_size && (result->rule == BY_ROUND || result->rule == AS_LINKAGE))
        return emst_cli_misuse("--min-cluster-size does not go with --round or --linkage");
    if (is_hdbscan && settings->min_cluster_size == 1)
        return emst_cli_misuse("HDBSCAN* needs a --min-cluster-size of at least 2");
    if (settings->picture && result->rule == AS_LINKAGE)
        return emst_cli_misuse("--linkage gives no clusters to draw");
    result->min_size = (size_t)settings->min_cluster_size;
    if (result->min_size == 0)
        result->min_size = is_hdbscan ? EMST_DEFAULT_MIN_CLUSTER_SIZE : 1;
    return EXIT_DONE;
}

static emst_status apply_rule(const cli_settings *settings, const cli_solution *solution,
                              clustering *result, emst_error *error) {
    const emst_edge *edges = solution->edges;
    size_t count = solution->points->count;
    emst_hdbscan_options options = {.size = sizeof options,
                                    .min_cluster_size = result->min_size,
                                    .max_cluster_size = (size_t)settings->max_cluster_size,
                                    .cluster_selection_epsilon = settings->epsilon,
                                    .selection = (emst_selection)settings->selection,
                                    .allow_single_cluster = settings->allow_single_cluster};
    switch (result->rule) {
    case BY_COUNT:
        return emst_cut_by_count(edges, count, (size_t)settings->clusters, result->min_size,
                                 result->labels, &result->cluster_count, error);
    case BY_DISTANCE:
        return emst_cut_by_distance(edges, count, settings->distance, result->min_size,
                                    result->labels, &result->cluster_count, error);
    case BY_ROUND:
        return emst_forest_labels(edges, solution->edge_count, count, (uint32_t)settings->round,
                                  (uint32_t *)result->labels, &result->cluster_count, error);
    case AS_LINKAGE:
        return emst_linkage(edges, count, result->linkage, error);
    default:
        return emst_hdbscan(edges, count, &options, result->labels, result->strengths,
                            &result->cluster_count, error);
    }
}

static bool allocate_results(const cli_settings *settings, size_t count, clustering *result) {
    if (result->rule == AS_LINKAGE) {
        result->linkage = emst_cli_allocate(count, sizeof(double[4]));
        return result->linkage;
    }
    result->labels = emst_cli_allocate(count, sizeof *result->labels);
    if (!result->labels || !settings->strengths)
        return result->labels;
    result->strengths = emst_cli_allocate(count, sizeof *result->strengths);
    return result->strengths;
}

static bool find_clusters(const cli_settings *settings, cli_solution *solution,
                          clustering *result) {
    if (!allocate_results(settings, solution->points->count, result))
        return false;
    cli_step step;
    emst_cli_step_begin(&step, NULL);
    bool found = emst_cli_step_end(&step, apply_rule(settings, solution, result, &step.error));
    solution->cluster_seconds = step.seconds;
    return found;
}

static bool write_clusters(const cli_settings *settings, cli_solution *solution,
                           const clustering *result) {
    emst_write_options options = emst_cli_solution_write_options(settings, solution);
    cli_step step;
    emst_cli_step_begin(&step, settings->output);
    emst_status status =
        result->rule == AS_LINKAGE
            ? emst_write_linkage(settings->output, result->linkage, solution->edge_count, &options,
                                 &step.error)
            : emst_write_labels(settings->output, result->labels, result->strengths,
                                solution->points->count, &options, &step.error);
    bool written = emst_cli_step_end(&step, status);
    solution->write_seconds = step.seconds;
    return written;
}

static void summarise(const cli_settings *settings, const cli_solution *solution,
                      const clustering *result) {
    cli_summary summary = emst_cli_summary_begin(settings);
    emst_cli_put_tree(&summary, settings, solution);
    emst_cli_put_text(&summary, "clustering", rule_names[result->rule]);
    if (result->labels) {
        size_t noise = 0;
        for (size_t i = 0; i < solution->points->count; i++)
            noise += result->labels[i] == EMST_NOISE;
        emst_cli_put_whole(&summary, "min_cluster_size", result->min_size);
        emst_cli_put_whole(&summary, "clusters", result->cluster_count);
        emst_cli_put_whole(&summary, "noise", noise);
    }
    emst_cli_put_work(&summary, settings, solution);
    emst_cli_summary_end(&summary);
}

int emst_cli_cluster(const cli_settings *settings) {
    clustering result = {.rule = BY_HDBSCAN};
    if (choose_rule(settings, &result) != EXIT_DONE)
        return EXIT_USAGE;
    size_t min_samples = (size_t)settings->min_samples;
    if (min_samples == 0 && result.rule == BY_HDBSCAN)
        min_samples = result.min_size;
    cli_solution solution;
    bool done = emst_cli_solve(settings, min_samples, &solution) &&
                find_clusters(settings, &solution, &result) &&
                (!settings->output || write_clusters(settings, &solution, &result));
    emst_picture picture = {.kind = EMST_PICTURE_CLUSTERS,
                            .labels = result.labels,
                            .cluster_count = result.cluster_count};
    done = done &&
           (!settings->picture || emst_cli_draw(settings, &solution, settings->picture, picture));
    if (done)
        summarise(settings, &solution, &result);
    free(result.labels);
    free(result.strengths);
    free(result.linkage);
    emst_cli_solution_free(&solution);
    return done ? EXIT_DONE : EXIT_FAILED;
}
