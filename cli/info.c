#include "flags.h"
#include "picture/picture.h"
#include "summary.h"

static void put_gpu(cli_summary *summary) {
    emst_gpu_info gpu = EMST_GPU_INFO_INIT;
    emst_error error;
    bool is_usable = emst_gpu_query(&gpu, &error) == EMST_OK;
    emst_cli_put_truth(summary, "gpu", is_usable);
    if (!is_usable) {
        emst_cli_put_text(summary, "gpu_reason", error.message);
        return;
    }
    emst_cli_put_text(summary, "gpu_name", gpu.name);
    emst_cli_put_whole(summary, "gpu_capability", gpu.compute_capability);
    emst_cli_put_whole(summary, "gpu_processors", gpu.multiprocessors);
    emst_cli_put_whole(summary, "gpu_total_bytes", gpu.total_bytes);
    emst_cli_put_whole(summary, "gpu_free_bytes", gpu.free_bytes);
}

int emst_cli_info(const cli_settings *settings) {
    cli_summary summary = emst_cli_summary_begin(settings);
    emst_cli_put_text(&summary, "version", emst_version());
    emst_cli_put_whole(&summary, "threads", emst_default_threads());
    emst_cli_put_text(&summary, "isa", emst_isa_name(emst_default_isa()));
    emst_cli_open_group(&summary, "available_isas", '[');
    for (emst_isa isa = EMST_ISA_PORTABLE; emst_isa_name(isa); isa++)
        if (emst_isa_available(isa))
            emst_cli_put_text(&summary, NULL, emst_isa_name(isa));
    emst_cli_close_group(&summary, ']');
    put_gpu(&summary);
    emst_cli_put_truth(&summary, "gzip", emst_io_has_gzip());
    emst_cli_put_truth(&summary, "hdf5", emst_io_has_hdf5());
    emst_cli_put_truth(&summary, "pictures", emst_picture_available());
    emst_cli_summary_end(&summary);
    return EXIT_DONE;
}
