#include "scheduler/engine.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <starpu.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/calibration.h"
#include "scheduler/environment.h"
#include "scheduler/gpu/gpu.h"

static struct {
    pthread_mutex_t lock; /* starpu_pause is not thread-safe either */
    unsigned cpus, gpus;
    size_t gpu_memory;
    unsigned claims, wakes;
    _Atomic pid_t owner; /* of the workers; 0 while there are none */
} engine = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool weft_engine_inherited(void)
{
    pid_t owner = atomic_load(&engine.owner);
    return owner && owner != getpid();
}

weft_status weft_engine_claim(const weft_machine *machine, unsigned cpus, weft_error *error)
{
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&engine.lock);
    if (engine.claims && (engine.cpus != cpus || engine.gpus != machine->gpus ||
                          (machine->gpus && engine.gpu_memory != machine->gpu_memory))) {
        status =
            weft_fail(error, WEFT_INVALID,
                      "another runtime of this process uses %u CPUs and %u GPUs; runtimes "
                      "that exist at the same time must ask for the same devices and GPU memory",
                      engine.cpus, engine.gpus);
    } else {
        engine.cpus = cpus;
        engine.gpus = machine->gpus;
        engine.gpu_memory = machine->gpu_memory;
        engine.claims++;
    }
    pthread_mutex_unlock(&engine.lock);
    return status;
}

void weft_engine_release(void)
{
    pthread_mutex_lock(&engine.lock);
    if (--engine.claims == 0 && atomic_load(&engine.owner) == getpid()) {
        /* Shutting down while paused aborts. */
        starpu_resume();
        starpu_shutdown();
        atomic_store(&engine.owner, 0);
    }
    pthread_mutex_unlock(&engine.lock);
}

/* Idle workers spin. Yielding lets the thread that submits or waits have a core. */
static unsigned yield_when_idle(void *unused)
{
    (void)unused;
    (void)sched_yield();
    return 1;
}

static void bind_worker(void *topology)
{
    weft_topology_bind(topology, (unsigned)starpu_worker_get_id(), starpu_worker_get_count());
}

static int initialise(const calibration *files)
{
    saved_environment saved;
    weft_environment_enter(&saved, files->path, engine.gpus ? engine.gpu_memory : 0);
    struct starpu_conf conf;
    starpu_conf_init(&conf);
    starpu_conf_noworker(&conf);
    conf.precedence_over_environment_variables = 1;
    conf.ncpus = (int)engine.cpus;
    conf.ncuda = (int)engine.gpus;
    conf.reserve_ncpus = 0;
    conf.sched_policy_name = "lws";
    conf.catch_signals = 0;
    conf.bus_calibrate = !files->complete;
    int failure = starpu_init(&conf);
    weft_environment_leave(&saved);
    return failure;
}

static void *wait_for_lock(void *lock)
{
    pthread_mutex_lock(lock);
    pthread_mutex_unlock(lock);
    return NULL;
}

/* StarPU aborts when it cannot have a thread or open a file, so this tries first. Returns errno. */
static int try_resources(void)
{
    int pipes[2][2] = {{-1, -1}, {-1, -1}};
    int failure = pipe(pipes[0]) || pipe(pipes[1]) ? errno : 0;
    for (int i = 0; i < 4 && pipes[i / 2][i % 2] >= 0; i++) {
        (void)close(pipes[i / 2][i % 2]);
    }
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t threads[STARPU_NMAXWORKERS + 1];
    unsigned count = 0;
    pthread_mutex_lock(&gate);
    /* One more, whose stack stands for what StarPU allocates. */
    while (!failure && count <= engine.cpus + engine.gpus) {
        failure = pthread_create(&threads[count], NULL, wait_for_lock, &gate);
        count += !failure;
    }
    pthread_mutex_unlock(&gate);
    while (count) {
        pthread_join(threads[--count], NULL);
    }
    return failure;
}

static weft_status start(hwloc_topology_t topology, weft_error *error)
{
    int lacking = try_resources();
    if (lacking) {
        return weft_fail(
            error, WEFT_EXHAUSTED,
            "a limit on memory, threads or open files leaves no room for %u workers: %s",
            engine.cpus + engine.gpus, strerror(lacking));
    }
    calibration files;
    weft_status status =
        weft_calibration_open(&files, engine.gpus ? weft_gpus_visible() : 0, error);
    if (status) {
        return status;
    }
    int failure = initialise(&files);
    weft_calibration_close(&files, !failure);
    if (failure) {
        return weft_fail(error, WEFT_EXHAUSTED, "StarPU cannot start: %s", strerror(-failure));
    }
    unsigned workers = starpu_worker_get_count();
    if (workers != engine.cpus + engine.gpus) {
        starpu_shutdown();
        return weft_fail(error, WEFT_EXHAUSTED, "StarPU runs %u workers where %u were asked for",
                         workers, engine.cpus + engine.gpus);
    }
    (void)starpu_idle_hook_register(yield_when_idle, NULL);
    if (engine.gpus) {
        /* CUDA workers call no idle hook. */
        (void)starpu_progression_hook_register(yield_when_idle, NULL);
    }
    starpu_execute_on_each_worker(bind_worker, topology, STARPU_CPU | STARPU_CUDA);
    atomic_store(&engine.owner, getpid());
    return WEFT_OK;
}

weft_status weft_engine_wake(hwloc_topology_t topology, weft_error *error)
{
    if (weft_engine_inherited()) {
        return weft_fail(error, WEFT_INVALID, "the workers did not survive a fork");
    }
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&engine.lock);
    if (!atomic_load(&engine.owner)) {
        status = start(topology, error);
    } else if (engine.wakes == 0) {
        starpu_resume();
    }
    engine.wakes += status == WEFT_OK;
    pthread_mutex_unlock(&engine.lock);
    return status;
}

void weft_engine_rest(void)
{
    pthread_mutex_lock(&engine.lock);
    if (--engine.wakes == 0) {
        starpu_pause();
    }
    pthread_mutex_unlock(&engine.lock);
}

void weft_engine_describe(weft_runtime_info *info)
{
    int major = 0;
    int minor = 0;
    int release = 0;
    starpu_get_version(&major, &minor, &release);
    (void)snprintf(info->starpu_version, sizeof info->starpu_version, "%d.%d.%d", major, minor,
                   release);
    info->max_cpus = STARPU_MAXCPUS;
}
