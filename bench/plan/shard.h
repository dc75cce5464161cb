/* --shard: this process's share of a sweep, as mpirun or srun tell it through the environment. */
#ifndef BENCH_PLAN_SHARD_H
#define BENCH_PLAN_SHARD_H

#include <limits.h>

#include "bench/cli/options.h"

/* Without --shard, all zeros. */
struct shard {
    uint64_t rank;
    uint64_t ranks;
    uint64_t local_rank; /* among those on this machine */
};

bool shard_find(struct shard *shard, const struct options *options, struct problem *problem);

bool shard_has(const struct shard *shard, size_t case_index);
/* `devices` is how many GPUs this process sees. */
int shard_device(const struct shard *shard, const struct options *options, int devices);
/* "out.json" becomes "out.rank3.json"; without --shard it stays as it is. */
bool shard_file_name(const struct shard *shard, const char *path, char name[PATH_MAX], struct problem *problem);

#endif
