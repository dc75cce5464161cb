#include "tests/soak/menu.h"

#include <sched.h>

/* Few enough that the other recipes catch up before a full soak ends. */
enum { EARLY_ROUNDS = 6 };

/* It only fills the cache. A recipe that does not compile fails again in its stint, which reports it. */
static void *compile_some(void *shared) {
    struct menu *menu = shared;
    pthread_mutex_lock(&menu->lock);
    while (menu->begun < menu->recipes->count) {
        const uint32_t recipe = menu->begun++;
        pthread_mutex_unlock(&menu->lock);
        const char *define = NULL;
        const swg_program_config config = recipe_config(&menu->recipes->all[recipe], &define);
        swg_kernel_info info = {.size = sizeof info};
        (void)swg_compile(&config, menu->architecture, &info);
        pthread_mutex_lock(&menu->lock);
        menu->is_ready[recipe] = true;
        menu->compiled++;
        pthread_cond_broadcast(&menu->grew);
    }
    pthread_mutex_unlock(&menu->lock);
    return NULL;
}

bool menu_open(struct menu *menu, const struct recipes *recipes, int architecture, struct problem *problem) {
    *menu = (struct menu){.recipes = recipes,
                          .architecture = architecture,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .grew = PTHREAD_COND_INITIALIZER};
    cpu_set_t set;
    const uint32_t cores = sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
    while (menu->compiler_count < cores && menu->compiler_count < recipes->count &&
           pthread_create(&menu->compilers[menu->compiler_count], NULL, compile_some, menu) == 0)
        menu->compiler_count++;
    return menu->compiler_count != 0 || refuse(problem, "cannot start a thread");
}

void menu_close(struct menu *menu) {
    pthread_mutex_lock(&menu->lock);
    menu->begun = menu->recipes->count;
    pthread_mutex_unlock(&menu->lock);
    while (menu->compiler_count > 0)
        pthread_join(menu->compilers[--menu->compiler_count], NULL);
}

/* The recipe that is furthest behind, or the count if all must wait. */
static uint32_t choose(const struct menu *menu) {
    const uint32_t count = menu->recipes->count;
    uint64_t fewest = menu->compiled == count ? UINT64_MAX : EARLY_ROUNDS;
    uint32_t chosen = count;
    for (uint32_t recipe = 0; recipe < count; recipe++) {
        if (menu->is_ready[recipe] && menu->rounds[recipe] < fewest) {
            fewest = menu->rounds[recipe];
            chosen = recipe;
        }
    }
    return chosen;
}

uint64_t menu_next_stint(struct menu *menu) {
    const uint32_t count = menu->recipes->count;
    pthread_mutex_lock(&menu->lock);
    while (choose(menu) == count)
        pthread_cond_wait(&menu->grew, &menu->lock);
    const uint32_t recipe = choose(menu);
    const uint64_t stint = menu->rounds[recipe]++ * count + recipe;
    pthread_mutex_unlock(&menu->lock);
    return stint;
}
