#include "bench/cli/commas.h"

#include <string.h>

size_t commas_count(const char *list) {
    size_t count = 1;
    for (; *list; list++)
        count += *list == ',';
    return count;
}

bool commas_item(const char *list, size_t index, struct list_item *item, struct problem *problem) {
    for (size_t i = 0; i < index; i++)
        list += strcspn(list, ",") + 1;
    size_t length = strcspn(list, ",");
    if (length >= sizeof item->text)
        return refuse(problem, "'%.20s...' is too long", list);
    memcpy(item->text, list, length);
    item->text[length] = '\0';
    return true;
}
