/* Which stint comes next. Stint number round * recipes + r uses recipe r. The recipes compile in the background, on
 * all cores, and those that are ready have their first rounds meanwhile. */
#ifndef TESTS_SOAK_MENU_H
#define TESTS_SOAK_MENU_H

#include <pthread.h>

#include "tests/soak/recipe.h"

struct menu {
    const struct recipes *recipes;
    int architecture;
    pthread_t compilers[MOST_RECIPES];
    uint32_t compiler_count;

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t grew;
    uint32_t begun, compiled;
    bool is_ready[MOST_RECIPES];
    uint64_t rounds[MOST_RECIPES];
};

bool menu_open(struct menu *menu, const struct recipes *recipes, int architecture, struct problem *problem);
/* Waits for the compiles that have begun. */
void menu_close(struct menu *menu);

/* Any thread. It may wait for a compile. */
uint64_t menu_next_stint(struct menu *menu);

#endif
