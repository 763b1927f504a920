#include "statistics.h"

#include <inttypes.h>

static void put_round(cli_summary *summary, const emst_round_statistics *round) {
    emst_cli_open_group(summary, NULL, '{');
    emst_cli_put_whole(summary, "components", round->components);
    emst_cli_put_whole(summary, "searches", round->searches);
    emst_cli_put_whole(summary, "cells_visited", round->cells_visited);
    emst_cli_put_whole(summary, "distances", round->distances);
    emst_cli_put_whole(summary, "bfs_depth", round->bfs_depth);
    emst_cli_put_seconds(summary, "search_seconds", round->search_seconds);
    emst_cli_put_seconds(summary, "reduce_seconds", round->reduce_seconds);
    emst_cli_put_seconds(summary, "merge_seconds", round->merge_seconds);
    emst_cli_close_group(summary, '}');
}

/* The keys are the fields of emst_statistics. */
static void put_object(cli_summary *summary, const emst_statistics *statistics) {
    emst_cli_open_group(summary, "statistics", '{');
    emst_cli_put_whole(summary, "host_bytes", statistics->host_bytes);
    emst_cli_put_whole(summary, "device_bytes", statistics->device_bytes);
    emst_cli_put_seconds(summary, "total_seconds", statistics->total_seconds);
    emst_cli_put_seconds(summary, "transfer_seconds", statistics->transfer_seconds);
    emst_cli_put_seconds(summary, "index_seconds", statistics->index_seconds);
    emst_cli_put_seconds(summary, "neighbour_seconds", statistics->neighbour_seconds);
    emst_cli_put_seconds(summary, "sort_seconds", statistics->sort_seconds);
    emst_cli_put_whole(summary, "neighbour_cells_visited", statistics->neighbour_cells_visited);
    emst_cli_put_whole(summary, "neighbour_distances", statistics->neighbour_distances);
    emst_cli_open_group(summary, "round", '[');
    for (uint32_t i = 0; i < statistics->rounds; i++)
        put_round(summary, &statistics->round[i]);
    emst_cli_close_group(summary, ']');
    emst_cli_close_group(summary, '}');
}

static void put_phases(cli_summary *summary, const emst_statistics *statistics) {
    emst_cli_open_group(summary, "working_bytes", '{');
    emst_cli_put_whole(summary, "host", statistics->host_bytes);
    emst_cli_put_whole(summary, "device", statistics->device_bytes);
    emst_cli_close_group(summary, '}');
    emst_cli_open_group(summary, "phase_seconds", '{');
    emst_cli_put_seconds(summary, "transfer", statistics->transfer_seconds);
    emst_cli_put_seconds(summary, "index", statistics->index_seconds);
    emst_cli_put_seconds(summary, "neighbours", statistics->neighbour_seconds);
    emst_cli_put_seconds(summary, "sort", statistics->sort_seconds);
    emst_cli_close_group(summary, '}');
    if (statistics->neighbour_distances == 0)
        return;
    emst_cli_open_group(summary, "neighbour_pass", '{');
    emst_cli_put_whole(summary, "cells", statistics->neighbour_cells_visited);
    emst_cli_put_whole(summary, "distances", statistics->neighbour_distances);
    emst_cli_close_group(summary, '}');
}

static void print_round_table(FILE *stream, const emst_statistics *statistics) {
    fprintf(stream, "\n\n%5s %10s %9s %11s %11s %6s %7s %7s %7s", "round", "components", "searches",
            "cells", "distances", "depth", "search", "reduce", "merge");
    for (uint32_t i = 0; i < statistics->rounds; i++) {
        const emst_round_statistics *round = &statistics->round[i];
        fprintf(stream,
                "\n%5u %10" PRIu64 " %9" PRIu64 " %11" PRIu64 " %11" PRIu64 " %6" PRIu64
                " %7.4f %7.4f %7.4f",
                i + 1, round->components, round->searches, round->cells_visited, round->distances,
                round->bfs_depth, round->search_seconds, round->reduce_seconds,
                round->merge_seconds);
    }
}

void emst_cli_put_statistics(cli_summary *summary, const cli_settings *settings,
                             const emst_statistics *statistics) {
    if (summary->json) {
        put_object(summary, statistics);
    } else if (settings->statistics && summary->stream) {
        put_phases(summary, statistics);
        if (statistics->rounds > 0)
            print_round_table(summary->stream, statistics);
    }
}
