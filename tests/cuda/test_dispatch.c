/* The choice of device, against a back end that plays whatever card a test describes. */
#include "core/dispatch.h"
#include "cuda/backend.h"
#include "helpers.h"

typedef struct card {
    const char *absence; /* why there is none, or NULL */
    uint32_t multiprocessors;
    bool is_started;
    emst_status outcome; /* of a solve */
    int probes, solves;
} card;

static card played;

emst_status emst_cuda_probe(emst_gpu_info *info, emst_error *error) {
    played.probes++;
    if (played.absence)
        return EMST_FAIL(error, EMST_ERROR_NO_DEVICE, "%s", played.absence);
    if (info)
        *info = (emst_gpu_info){.name = "Played card", .multiprocessors = played.multiprocessors};
    return EMST_OK;
}

bool emst_cuda_is_started(void) {
    return played.is_started;
}

emst_status emst_cuda_solve_adaptive(emst_job *job) {
    played.solves++;
    if (played.outcome == EMST_OK)
        return EMST_OK;
    emst_job_next_round(job, UINT64_MAX);
    return EMST_FAIL(job->error, played.outcome, "played fault");
}

emst_status emst_cuda_solve_paper(emst_job *job) {
    return emst_cuda_solve_adaptive(job);
}

emst_status emst_cuda_solve_resident(emst_job *job, emst_solver *solver, void *stream) {
    (void)stream;
    return solver(job);
}

void emst_cuda_release(emst_cuda_state *state) {
    (void)state;
}

typedef struct outcome {
    emst_status status;
    emst_statistics statistics;
    emst_error error;
} outcome;

/* Points in one place, which the CPU solves quickly however many there are. */
static outcome solve(card with, size_t count, size_t dimensions, emst_options options) {
    played = with;
    outcome result = {.statistics = EMST_STATISTICS_INIT};
    float *points = must_allocate(count * dimensions, sizeof *points);
    emst_edge *edges = must_allocate(count, sizeof *edges);
    options.statistics = &result.statistics;
    options.threads = options.threads ? options.threads : 1;
    result.status = emst_tree_float(points, count, dimensions, &options, edges, &result.error);
    if (result.status == EMST_OK && result.statistics.device == EMST_DEVICE_CPU && count > 1)
        assert_int_equal(edges[count - 2].v, count - 1);
    free(edges);
    free(points);
    return result;
}

static void assert_ran_on(outcome result, emst_device device, const char *reason) {
    assert_int_equal(result.status, EMST_OK);
    assert_string_equal(result.error.message, "");
    assert_int_equal(result.statistics.device, device);
    assert_contains(result.statistics.device_reason, reason);
}

static void assert_refused(outcome result, emst_status status, const char *cause) {
    assert_int_equal(result.status, status);
    assert_contains(result.error.message, cause);
}

enum { MIDDLING = 200000, HUGE_COUNT = 5000000 };
static const card cold = {.multiprocessors = 100};
static const card warm = {.multiprocessors = 100, .is_started = true};
static const emst_options automatic = EMST_OPTIONS_INIT;

static void small_inputs_never_touch_cuda(void **state) {
    (void)state;
    for (size_t count = 0; count < 10000; count = 10 * count + 1) {
        assert_ran_on(solve(warm, count, 2, automatic), EMST_DEVICE_CPU, "too few");
        assert_int_equal(played.probes, 0);
    }
}

static void weighs_start_up_threads_and_the_card(void **state) {
    (void)state;
    assert_ran_on(solve(cold, MIDDLING, 2, automatic), EMST_DEVICE_CPU, "start-up");
    assert_int_equal(played.probes, 0);
    assert_ran_on(solve(warm, MIDDLING, 2, automatic), EMST_DEVICE_CUDA, "Played card");
    assert_ran_on(solve(cold, HUGE_COUNT, 2, automatic), EMST_DEVICE_CUDA, "Played card");
    assert_ran_on(solve((card){.multiprocessors = 1, .is_started = true}, MIDDLING, 2, automatic),
                  EMST_DEVICE_CPU, "slower");
    emst_options many_threads = automatic;
    many_threads.threads = 64;
    assert_ran_on(solve(warm, MIDDLING, 2, many_threads), EMST_DEVICE_CPU, "too few");
}

static void falls_back_and_says_why(void **state) {
    (void)state;
    card absent = {.absence = "no code for sm_61", .is_started = true}, failing = warm;
    assert_ran_on(solve(absent, MIDDLING, 2, automatic), EMST_DEVICE_CPU, "sm_61");
    assert_ran_on(solve(warm, MIDDLING, 4, automatic), EMST_DEVICE_CPU, "at most 3 dimensions");
    static const emst_status faults[] = {EMST_ERROR_MEMORY, EMST_ERROR_DEVICE};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        failing.outcome = faults[i];
        outcome result = solve(failing, MIDDLING, 2, automatic);
        assert_ran_on(result, EMST_DEVICE_CPU, "played fault");
        assert_true(result.statistics.round[0].components != UINT64_MAX);
    }
    failing.outcome = EMST_CANCELLED;
    assert_refused(solve(failing, MIDDLING, 2, automatic), EMST_CANCELLED, "played fault");
}

static void obeys_a_named_device(void **state) {
    (void)state;
    emst_options on_cuda = options_for(EMST_DEVICE_CUDA);
    assert_ran_on(solve(warm, MIDDLING, 2, options_for(EMST_DEVICE_CPU)), EMST_DEVICE_CPU, "asked");
    assert_int_equal(played.probes, 0);
    assert_ran_on(solve(cold, 2, 2, on_cuda), EMST_DEVICE_CUDA, "asked");
    assert_int_equal(played.solves, 1);
    assert_refused(solve((card){.absence = "no driver"}, 0, 2, on_cuda), EMST_ERROR_NO_DEVICE,
                   "no driver");
    assert_refused(solve((card){.outcome = EMST_ERROR_MEMORY}, 2, 2, on_cuda), EMST_ERROR_MEMORY,
                   "played fault");
}

static void names_what_a_method_or_device_does_not_take(void **state) {
    (void)state;
    emst_options options = options_for(EMST_DEVICE_CUDA);
    assert_refused(solve(warm, 5, 4, options), EMST_ERROR_UNSUPPORTED, "3 dimensions, not 4");
    options.method = EMST_METHOD_BRUTE;
    assert_refused(solve(warm, 5, 2, options), EMST_ERROR_UNSUPPORTED, "CPU only");
    options.device = EMST_DEVICE_AUTO;
    assert_ran_on(solve(warm, 5, 2, options), EMST_DEVICE_CPU, "CPU only");
    options.method = EMST_METHOD_SLICED;
    assert_refused(solve(warm, 5, 4, options), EMST_ERROR_UNSUPPORTED, "sliced takes at most 3");
    options.min_samples = 2;
    assert_refused(solve(warm, 5, 2, options), EMST_ERROR_UNSUPPORTED, "min_samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_inputs_never_touch_cuda),
        cmocka_unit_test(weighs_start_up_threads_and_the_card),
        cmocka_unit_test(falls_back_and_says_why),
        cmocka_unit_test(obeys_a_named_device),
        cmocka_unit_test(names_what_a_method_or_device_does_not_take),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
