#include "bench/results/text.h"

#include <stdbool.h>
#include <stdint.h>

static bool continues(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

static bool is_printable(uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool outside_xml = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return !control && !reorders_text && !outside_xml;
}

/* The bytes of the first character, or 0 if it is not printable. mbrtoc32 would depend on the locale. */
static int printable_bytes(const char *text) {
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint32_t lead = (unsigned char)*text;
    if (lead < 0x80)
        return is_printable(lead);
    if (lead < 0xc0 || lead >= 0xf8)
        return 0;
    const int size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x7fU >> size);
    for (int i = 1; i < size; i++) {
        if (!continues(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    return code >= least_code[size] && is_printable(code) ? size : 0;
}

const char *printable(struct pool *pool, const char *text) {
    while (*text) {
        const char *start = text;
        for (int size; (size = printable_bytes(text)) > 0;)
            text += size;
        pool_append(pool, "%.*s", (int)(text - start), start);
        if (*text)
            pool_append(pool, "\\x%02x", (unsigned char)*text++);
    }
    return pool_finish(pool);
}

size_t character_count(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += !continues(*text);
    return count;
}

static const char *skip_characters(const char *text, size_t count) {
    while (count > 0)
        count -= !continues(*++text);
    return text;
}

const char *shortened(struct pool *pool, const char *text, size_t most_characters) {
    const size_t count = character_count(text);
    if (count <= most_characters)
        return text;
    const size_t half = (most_characters - 1) / 2;
    return pool_format(pool, "%.*s…%s", (int)(skip_characters(text, half) - text), text,
                       skip_characters(text, count - half));
}

const char *quantity(struct pool *pool, double value, const char *unit) {
    const struct prefix prefix = prefix_for(value);
    const double scaled = value / prefix.scale;
    return pool_format(pool, "%.*f %s%s", (scaled < 99.95) + (scaled < 9.995), scaled, prefix.symbol, unit);
}
