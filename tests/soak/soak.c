#include "tests/soak/soak.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/soak/run.h"

enum { MOST_FAILURES = 10, LONG_SESSION_EVERY = 80 };

/* One thread's work. */
struct shift {
    struct soak *soak;
    const struct station *station;
    struct session *neighbour; /* NULL if the other station has a thread of its own */
    uint64_t runs, tasks;      /* the goal */
    uint64_t last_run;
    _Atomic uint64_t run; /* the one in hand */
    pthread_t thread;
};

static uint64_t runs_per_session(const struct soak *soak) { return is_emulated(&soak->stations[0]) ? 8 : 32; }

static void report(const struct shift *shift, const char *text) {
    struct soak *soak = shift->soak;
    soak->failures++;
    printf("FAILED: %s%s\n  replay: %s --backend %s --seed %" PRIu64 " --replay %" PRIu64 "\n", text,
           shift->neighbour == NULL ? "\n  another runtime was at work, which a replay leaves out" : "", soak->command,
           is_emulated(shift->station) ? "cpu" : "cuda", soak->seed, shift->run);
}

static bool do_runs(struct shift *shift, struct session *session, uint64_t end, struct problem *problem) {
    struct soak *soak = shift->soak;
    for (uint64_t index = shift->run; index < end && index <= shift->last_run; index++) {
        struct run run;
        shift->run = index;
        if (!run_once(&run, session, dice_for(soak->seed, DICE_OF_RUN, index), problem))
            return false;
        if (shift->neighbour == NULL && run.status == SWG_OK)
            run.topics |= 1U << TOPIC_TWO_RUNTIMES;
        tally_add(&soak->tally, session->recipe, run.topics, run.tasks);
    }
    return true;
}

static void do_session(struct shift *shift, uint64_t index) {
    struct soak *soak = shift->soak;
    const struct station *station = shift->station;
    const bool is_long = index % LONG_SESSION_EVERY == soak->recipes.count;
    const struct recipe *recipe = &soak->recipes.all[is_long ? soak->recipes.fastest : index % soak->recipes.count];
    struct dice dice = dice_for(soak->seed, DICE_OF_SESSION, index);
    struct session session;
    struct problem problem;
    shift->run = index * runs_per_session(soak);
    bool is_right = session_open(&session, station, recipe, is_long ? NULL : &dice, &problem);
    /* Where no multiprocessor is left free, the other kernel may have to wait, and a service would wait for it. */
    if (session.config.free_multiprocessors != 0 || (!recipe->serves && one_in(&dice, 8)))
        session.neighbour = shift->neighbour;
    is_right = is_right && do_runs(shift, &session, shift->run + runs_per_session(soak), &problem);
    if (!is_right) {
        session_describe(&session, &problem);
        report(shift, problem.text);
    }
    session_close(&session);
    if (!is_right)
        (void)swg_zero(station->runtime, station->counters, MOST_NODES * sizeof(uint32_t));
}

static void *work(void *own) {
    struct shift *shift = own;
    struct soak *soak = shift->soak;
    const struct count *finished = &soak->tally.finished;
    while (soak->failures < MOST_FAILURES && (finished->runs < shift->runs || finished->tasks < shift->tasks)) {
        const uint64_t session = soak->next_session++;
        if (session * runs_per_session(soak) > shift->last_run)
            break;
        do_session(shift, session);
    }
    return NULL;
}

/* A run's own timeout should end it long before this. */
static void await_shift(struct shift *shift) {
    const time_t patience = is_emulated(shift->station) ? 120 : 15;
    for (uint64_t seen = UINT64_MAX; seen != shift->run;) {
        seen = shift->run;
        const struct timespec deadline = {.tv_sec = time(NULL) + patience};
        if (pthread_timedjoin_np(shift->thread, NULL, &deadline) == 0)
            return;
    }
    report(shift, "a call into the library hangs");
    _exit(1);
}

static void do_shifts(struct soak *soak, uint32_t threads, uint64_t runs, uint64_t tasks, uint64_t last_run) {
    const struct recipe recipe = neighbour_recipe();
    struct session neighbour = {0};
    struct problem problem;
    struct run first; /* it allocates, which must not wait until another kernel is resident */
    bool is_ready = threads > 1 || (session_open(&neighbour, &soak->stations[1], &recipe, NULL, &problem) &&
                                    run_once(&first, &neighbour, (struct dice){0}, &problem));
    struct shift shifts[STATIONS];
    uint32_t started = 0;
    while (is_ready && started < threads) {
        struct shift *shift = &shifts[started];
        *shift = (struct shift){.soak = soak,
                                .station = &soak->stations[started],
                                .neighbour = threads > 1 ? NULL : &neighbour,
                                .runs = runs,
                                .tasks = tasks,
                                .last_run = last_run};
        is_ready = pthread_create(&shift->thread, NULL, work, shift) == 0 || refuse(&problem, "no thread starts");
        started += is_ready;
    }
    while (started > 0)
        await_shift(&shifts[--started]);
    if (!is_ready) {
        soak->failures++;
        printf("FAILED to begin: %s\n", problem.text);
    }
    session_close(&neighbour);
}

void soak_until(struct soak *soak, uint32_t threads, uint64_t runs, uint64_t tasks) {
    do_shifts(soak, threads, runs, tasks, UINT64_MAX);
}

void soak_replay(struct soak *soak, uint64_t run) {
    soak->next_session = run / runs_per_session(soak);
    do_shifts(soak, 1, UINT64_MAX, 0, run);
}
