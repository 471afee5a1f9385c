/* StarPU leaves the process that hosts it as it was. */
#include <criterion/criterion.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/cli/harness.h"
#include "tests/support/runtime.h"
#include "tests/support/statement.h"

TestSuite(process, .init = cli_enter_folder, .fini = cli_leave_folder, .timeout = 120);

#define TASKS 64

/* Writes how many CPUs its thread may use. */
static void count_cpus(const weft_task *task)
{
    cpu_set_t mask;
    *task->tiles[0].words = sched_getaffinity(0, sizeof mask, &mask) ? 0 : CPU_COUNT(&mask);
}

/* Returns the most CPUs that a worker may use. */
static uint32_t use_workers(weft_runtime *runtime)
{
    static const weft_task_kind kind = {"count", "w", .cpu = count_cpus};
    weft_graph *graph = graph_for(runtime);
    weft_view counts = weft_output(graph, weft_buffer(graph, "counts", TASKS, 1));
    for (size_t i = 0; i < TASKS; i++) {
        weft_view own = weft_rows(counts, i, 1);
        weft_add_task(graph, &kind, &own, 1, NULL, 0);
    }
    weft_plan *plan = plan_of(runtime, graph);
    cr_assert_not(weft_plan_describe(plan)->on_calling_thread);
    weft_run *run = run_of(plan);
    execute(run);
    uint32_t most = 0;
    for (size_t i = 0; i < TASKS; i++) {
        uint32_t count = weft_run_read(run, counts).words[i];
        cr_assert(count);
        most = count > most ? count : most;
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
    return most;
}

static weft_runtime *used_runtime(int cpus)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){cpus, .grain = FINEST_GRAIN});
    use_workers(runtime);
    return runtime;
}

static void run_in_silence(int cpus)
{
    int record = memfd_create("printed", 0);
    int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    cr_assert(record >= 0 && saved[0] >= 0 && saved[1] >= 0);
    cr_assert(dup2(record, STDOUT_FILENO) >= 0 && dup2(record, STDERR_FILENO) >= 0);
    weft_runtime_destroy(used_runtime(cpus));
    cr_assert_eq(fflush(NULL), 0);
    cr_assert(dup2(saved[0], STDOUT_FILENO) >= 0 && dup2(saved[1], STDERR_FILENO) >= 0);
    char text[400] = "";
    cr_expect_eq(pread(record, text, sizeof text - 1, 0), 0, "printed: %s", text);
    cr_assert(!close(record) && !close(saved[0]) && !close(saved[1]));
}

static void set_to_own(const char *variable, const char *name)
{
    char path[5000];
    cr_assert(getcwd(path, 4096));
    (void)snprintf(path + strlen(path), 900, "/%s", name);
    cr_assert_eq(setenv(variable, path, 1), 0);
}

static size_t count_paths(const char *pattern)
{
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

Test(process, a_first_start_and_a_later_one_print_nothing)
{
    set_to_own("HOME", "");
    unsetenv("XDG_CACHE_HOME");
    run_in_silence(2);
    run_in_silence(16);
    cr_expect_eq(count_paths(".cache/weft"), 1);
    cr_expect_eq(count_paths(".starpu"), 0);
}

/* No folder can be made under a file, even by root. */
Test(process, home_may_be_unset_or_unwritable)
{
    char long_name[250] = "";
    memset(long_name, 'h', sizeof long_name - 1);
    cli_write_text("file", "");
    cr_assert(!mkdir("read-only", S_IRUSR | S_IXUSR) && !mkdir("temporary", S_IRWXU));
    set_to_own("TMPDIR", "temporary");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    run_in_silence(2);
    const char *homes[] = {"file", "read-only", long_name};
    for (size_t i = 0; i < COUNT(homes); i++) {
        set_to_own("HOME", homes[i]);
        run_in_silence(2);
    }
    cr_expect_eq(count_paths("temporary/*"), 0);
}

Test(process, no_signal_handler_is_installed)
{
    struct sigaction before[32] = {0};
    for (int signal = 1; signal < 32; signal++) {
        cr_assert_eq(sigaction(signal, NULL, &before[signal]), 0);
    }
    weft_runtime *runtime = used_runtime(2);
    for (int signal = 1; signal < 32; signal++) {
        struct sigaction now;
        cr_assert_eq(sigaction(signal, NULL, &now), 0);
        cr_expect_eq(now.sa_handler, before[signal].sa_handler, "signal %d", signal);
    }
    weft_runtime_destroy(runtime);
}

static const char *environment_text(void)
{
    size_t size = 1;
    for (char **entry = environ; *entry; entry++) {
        size += strlen(*entry);
    }
    char *text = keep(size, 1);
    char *end = text;
    for (char **entry = environ; *entry; entry++) {
        end = stpcpy(end, *entry);
    }
    return text;
}

Test(process, the_environment_is_restored_and_does_not_choose_the_workers)
{
    cr_assert(!setenv("STARPU_NCPU", "1", 1) && !setenv("STARPU_SILENT", "2", 1));
    const char *before = environment_text();
    weft_runtime *runtime = used_runtime(3);
    cr_expect(strcmp(environment_text(), before) == 0);
    weft_runtime_destroy(runtime);
    cr_expect(strcmp(environment_text(), before) == 0);
}

/* A spinning worker would use CPU time for all of the pause. Load can only lower the figure. */
static void expect_sleeping_workers(void)
{
    const struct timespec settle = {.tv_nsec = 100000000};
    const struct timespec pause = {.tv_nsec = 250000000};
    nanosleep(&settle, NULL);
    clock_t before = clock();
    nanosleep(&pause, NULL);
    cr_expect_lt(clock() - before, CLOCKS_PER_SEC / 20);
}

Test(process, idle_workers_sleep)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){4, .grain = FINEST_GRAIN});
    cr_assert_eq(weft_runtime_start(runtime, NULL), WEFT_OK);
    expect_sleeping_workers();
    use_workers(runtime);
    expect_sleeping_workers();
    weft_runtime_destroy(runtime);
}

#define THREADS "/proc/self/task/*"

Test(process, an_affinity_mask_is_respected_and_kept)
{
    cpu_set_t mask;
    cpu_set_t after;
    cr_assert_eq(sched_getaffinity(0, sizeof mask, &mask), 0);
    weft_runtime_destroy(used_runtime(2));
    cr_assert(!sched_getaffinity(0, sizeof after, &after) && CPU_EQUAL(&mask, &after));

    for (int cpu = 0; CPU_COUNT(&mask) > 1; cpu++) {
        CPU_CLR(cpu, &mask);
    }
    glob_t threads;
    cr_assert_eq(glob(THREADS, 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        long thread = strtol(strrchr(threads.gl_pathv[i], '/') + 1, NULL, 10);
        (void)sched_setaffinity((pid_t)thread, sizeof mask, &mask);
    }
    globfree(&threads);
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = WEFT_AUTO});
    cr_expect_eq(weft_runtime_machine(runtime)->cpus, 1);
    weft_runtime_destroy(runtime);
    runtime = used_runtime(3);
    cr_expect_eq(use_workers(runtime), 1);
    weft_runtime_destroy(runtime);
    cr_assert(!sched_getaffinity(0, sizeof after, &after) && CPU_EQUAL(&mask, &after));
}

/* Debian's own StarPU stops at four workers. */
Test(process, workers_start_when_needed_and_stop_every_time)
{
    size_t threads = count_paths(THREADS);
    size_t files = count_paths("/proc/self/fd/*");
    for (int cpus = 2; cpus < 12; cpus++) {
        weft_runtime *runtime = runtime_with((weft_runtime_options){cpus, .grain = FINEST_GRAIN});
        /* A thread that has been joined may be listed a moment longer. */
        while (count_paths(THREADS) > threads) {
            sched_yield();
        }
        use_workers(runtime);
        cr_expect_geq(count_paths(THREADS), threads + (size_t)cpus - 1);
        weft_runtime_destroy(runtime);
    }
    cr_expect_eq(count_paths("/proc/self/fd/*"), files);
}

Test(process, one_cpu_and_the_verifier_start_nothing)
{
    set_to_own("XDG_CACHE_HOME", "");
    size_t threads = count_paths(THREADS);
    weft_runtime *runtime = runtime_with((weft_runtime_options){1, .grain = FINEST_GRAIN});
    statement made = random_statement((statement_shape){WEFT_BABYBEAR, 8, 4, 2});
    weft_proof proof = proof_of(runtime, &made, NULL, (weft_layout){0});
    cr_expect_eq(
        weft_stark_verify(NULL, made.air, proof.bytes, proof.size, &made.claim, NULL, NULL),
        WEFT_OK);
    cr_expect(count_paths(THREADS) == threads && count_paths("*") == 0);
    weft_air_destroy(made.air);
    weft_runtime_destroy(runtime);
}

Test(process, a_forked_child_runs_plans_itself)
{
    weft_runtime *runtime = used_runtime(2);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        uint32_t cpus = use_workers(runtime);
        weft_runtime_destroy(runtime);
        _exit(cpus ? 0 : 1);
    }
    int status = 1;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
    weft_runtime_destroy(runtime);
}

#define DOCTOR "export XDG_CACHE_HOME=$PWD/cache; weft doctor --cpus 2"

Test(process, damaged_calibration_and_bad_variables_do_not_abort)
{
    cli_expect(cli_run(DOCTOR), 0, "ok");
    cli_expect(cli_run("truncate -s 0 cache/weft/calibration/*/bus/*.config && " DOCTOR), 0, "ok");
    cli_expect(
        cli_run(
            "export STARPU_NCPU=abc STARPU_HOSTNAME=a/b STARPU_PERF_MODEL_DIR=/proc/x; " DOCTOR),
        0, "ok");
}

Test(process, a_lock_that_is_never_given_up_does_not_hang)
{
    cli_expect(cli_run(DOCTOR), 0, "ok");
    cli_expect(
        cli_run("for f in cache/weft/calibration/*; do exec 7<\"$f\"; done; flock 7; " DOCTOR), 0,
        "ok");
}

Test(process, too_few_open_files_are_an_error)
{
    cli_expect(cli_run("exec 3>&- 4>&- 5>&-; ulimit -n 6; " DOCTOR), 3, "open files");
}
