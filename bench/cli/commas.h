/* Lists such as "1,32,256", read in place. */
#ifndef BENCH_CLI_COMMAS_H
#define BENCH_CLI_COMMAS_H

#include "common/problem.h"

struct list_item {
    char text[128];
};

/* At least 1: an empty text is one empty item. */
size_t commas_count(const char *list);
bool commas_item(const char *list, size_t index, struct list_item *item, struct problem *problem);

#endif
