/* The public structs begin with their own size, so that a program and a library of different ages can exchange them. */
#ifndef SWINGLE_RUNTIME_BASE_SIZED_H
#define SWINGLE_RUNTIME_BASE_SIZED_H

#include <swingle/swingle.h>

/* Fields that the caller's struct lacks, or all if it is NULL, read as zero. Fields that ours lacks must be zero. */
swg_status swg_sized_read(void *ours, size_t our_size, const void *callers);

/* Writes as much as the caller's struct holds. */
swg_status swg_sized_write(void *callers, const void *ours, size_t our_size);

#endif
