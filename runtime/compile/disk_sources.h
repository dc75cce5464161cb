/* Sources that are read from files, with the files that they include.
 *
 * Compilers never see the user's folders. Each file gets a plain name, its includes are rewritten to such names, and a
 * #line directive gives it back its path in messages. So the cache key covers exactly what is compiled. */
#ifndef SWINGLE_RUNTIME_COMPILE_DISK_SOURCES_H
#define SWINGLE_RUNTIME_COMPILE_DISK_SOURCES_H

#include <sys/types.h>

#include <swingle/swingle.h>

struct swg_disk_source {
    struct swg_disk_source *next;
    char name[32];
    char *text;
    dev_t device; /* with the inode, tells one file under two paths */
    ino_t inode;
};

/* Adds the file and those that it includes to the list, unless they are there. Yields the name to include it by. */
swg_status swg_disk_source_add(struct swg_disk_source **list, const char *path, const char **name);
void swg_disk_sources_release(struct swg_disk_source *list);

#endif
