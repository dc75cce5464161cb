#include "runtime/base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/error.h"

static ssize_t append(void *opened, const char *more, size_t bytes) {
    struct swg_text *text = opened;
    if (bytes >= text->room - text->length) {
        const size_t room = 2 * text->length + bytes + 1;
        char *grown = realloc(text->characters, room);
        if (grown == NULL)
            return 0;
        text->characters = grown;
        text->room = room;
    }
    memcpy(text->characters + text->length, more, bytes);
    text->length += bytes;
    text->characters[text->length] = '\0';
    return (ssize_t)bytes;
}

swg_status swg_text_open(struct swg_text *text) {
    *text = (struct swg_text){.out = fopencookie(text, "w", (cookie_io_functions_t){.write = append})};
    return text->out != NULL ? SWG_OK : swg_out_of_memory();
}

swg_status swg_text_close(struct swg_text *text, swg_status written, char **characters) {
    const bool failed = ferror(text->out) != 0;
    const bool closed = fclose(text->out) == 0;
    *characters = text->characters;
    return failed || !closed ? swg_out_of_memory() : written;
}
