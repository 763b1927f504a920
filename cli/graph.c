#include "console.h"
#include "flags.h"
#include "solution.h"
#include "statistics.h"

#include <emst/graph.h>

#include <stdlib.h>

typedef struct graph_run {
    emst_edge_file *graph;
    emst_spanning_forest forest;
    emst_statistics statistics;
    cli_step read, solve, write;
} graph_run;

static bool read_graph(const cli_settings *settings, graph_run *run) {
    emst_read_options options = emst_cli_read_options(settings);
    emst_cli_step_begin(&run->read, NULL);
    if (!emst_cli_step_end(&run->read, emst_read_graph(settings->operands[0], &options, &run->graph,
                                                       &run->read.error)))
        return false;
    emst_cli_show_note(run->graph->source);
    return true;
}

static bool find_forest(const cli_settings *settings, graph_run *run) {
    const emst_edge_file *graph = run->graph;
    run->forest.edges = emst_cli_allocate(graph->vertex_count, sizeof *run->forest.edges);
    if (run->forest.edges)
        run->forest.rounds = emst_cli_allocate(graph->vertex_count, sizeof *run->forest.rounds);
    if (!run->forest.rounds)
        return false;
    emst_options options = emst_cli_solver_options(settings);
    options.statistics = &run->statistics;
    emst_cli_step_begin(&run->solve, NULL);
    return emst_cli_step_end(&run->solve,
                             emst_graph_forest(graph->edges, graph->count, graph->vertex_count,
                                               &options, &run->forest, &run->solve.error));
}

static bool write_forest(const cli_settings *settings, graph_run *run) {
    emst_write_options options = emst_cli_write_options(settings);
    options.rounds = run->forest.rounds;
    options.graph = run->graph;
    options.method = "boruvka";
    options.device = emst_device_name(run->statistics.device);
    emst_cli_step_begin(&run->write, settings->output);
    return emst_cli_step_end(&run->write,
                             emst_write_edges(settings->output, run->forest.edges,
                                              run->forest.edge_count, &options, &run->write.error));
}

static void summarise(const cli_settings *settings, const graph_run *run) {
    double total = emst_total_length(run->forest.edges, run->forest.edge_count);
    cli_summary summary = emst_cli_summary_begin(settings);
    emst_cli_put_source(&summary, settings, run->graph->source);
    emst_cli_put_whole(&summary, "vertices", run->graph->vertex_count);
    emst_cli_put_whole(&summary, "input_edges", run->graph->count);
    emst_cli_put_whole(&summary, "edges", run->forest.edge_count);
    emst_cli_put_whole(&summary, "trees", run->forest.tree_count);
    emst_cli_put_real(&summary, "total_length", total);
    if (run->graph->source->format == EMST_FORMAT_TSPLIB)
        emst_cli_put_real(&summary, "tsplib_length", total);
    emst_cli_put_whole(&summary, "rounds", run->forest.round_count);
    emst_cli_put_text(&summary, "method", "boruvka");
    emst_cli_put_text(&summary, "device", emst_device_name(run->statistics.device));
    emst_cli_put_whole(&summary, "threads", run->statistics.threads);
    emst_cli_open_group(&summary, "seconds", '{');
    emst_cli_put_seconds(&summary, "read", run->read.seconds);
    emst_cli_put_seconds(&summary, "solve", run->solve.seconds);
    emst_cli_put_seconds(&summary, "write", run->write.seconds);
    emst_cli_close_group(&summary, '}');
    emst_cli_put_statistics(&summary, settings, &run->statistics);
    emst_cli_summary_end(&summary);
}

int emst_cli_graph(const cli_settings *settings) {
    graph_run run = {.forest = EMST_SPANNING_FOREST_INIT, .statistics = EMST_STATISTICS_INIT};
    bool done = emst_cli_check_outputs(settings, settings->operands[0]) &&
                read_graph(settings, &run) && find_forest(settings, &run) &&
                (!settings->output || write_forest(settings, &run));
    if (done)
        summarise(settings, &run);
    free(run.forest.edges);
    free(run.forest.rounds);
    emst_edge_file_free(run.graph);
    return done ? EXIT_DONE : EXIT_FAILED;
}
