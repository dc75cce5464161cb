#include "bench/plan/shard.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/cli/file_name.h"
#include "common/number.h"

/* The variables that a launcher sets. */
struct launcher {
    const char *rank;
    const char *ranks;
    const char *local_rank;
};

/* Slurm is last, since mpirun inside a Slurm job passes on the variables of its own daemons. A batch script has
 * SLURM_PROCID and SLURM_NTASKS too, though it runs only once; only srun sets the size of a step. */
static const struct launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
};

static bool read_variable(const char *name, struct count_range range, uint64_t *value, struct problem *problem) {
    const char *text = getenv(name);
    return !text || parse_count(name, text, range, value, problem);
}

static bool read_launcher(struct shard *shard, const struct launcher *launcher, struct problem *problem) {
    if (!read_variable(launcher->ranks, (struct count_range){1, INT32_MAX}, &shard->ranks, problem))
        return false;
    const struct count_range ranks = {0, shard->ranks - 1};
    if (!read_variable(launcher->rank, ranks, &shard->rank, problem))
        return false;
    shard->local_rank = shard->rank;
    /* `srun --mpi=pmi2` sets PMI's rank, but only Slurm's local one. */
    const char *local_rank = getenv(launcher->local_rank) ? launcher->local_rank : "SLURM_LOCALID";
    return read_variable(local_rank, ranks, &shard->local_rank, problem);
}

bool shard_find(struct shard *shard, const struct options *options, struct problem *problem) {
    *shard = (struct shard){0};
    if (!options->shard)
        return true;
    if (options->command != COMMAND_BENCH)
        return refuse(problem, "--shard goes with bench");
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (getenv(launchers[i].rank) && getenv(launchers[i].ranks))
            return read_launcher(shard, &launchers[i], problem) &&
                   (options->output || refuse(problem, "--shard needs -o FILE, after which each rank names its own"));
    return refuse(problem, "--shard needs a launcher, and found none: start swingle with mpirun or srun");
}

bool shard_has(const struct shard *shard, size_t case_index) {
    return shard->ranks == 0 || case_index % shard->ranks == shard->rank;
}

int shard_device(const struct shard *shard, const struct options *options, int devices) {
    return options->device_given || devices == 0 ? (int)options->device : (int)(shard->local_rank % (uint64_t)devices);
}

bool shard_file_name(const struct shard *shard, const char *path, char name[PATH_MAX], struct problem *problem) {
    char tag[32] = "";
    if (shard->ranks > 0)
        snprintf(tag, sizeof tag, ".rank%" PRIu64, shard->rank);
    return file_name_with_tag(path, tag, name, problem);
}
