#include "common/formats/graph/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/formats/lines.h"

enum { SAFE_DIGITS = 19 /* fit 64 bits */, EXACT_DIGITS = 15 /* fit a double */, LONGEST_NUMBER = 400 };

/* Most lines have single spaces, which are not worth a call. */
static inline char *after_blanks(char *text) {
    text += *text == ' ' || *text == '\t';
    return *text > ' ' || *text == '\0' ? text : skip_blanks(text);
}

static bool is_comment(const char *text) {
    return *text == '#' || *text == '%' || *text == '!' || (text[0] == '/' && text[1] == '/');
}

static inline bool ends_field(char *text, bool keeps_commas) {
    if (*text > ';')
        return (*text & 0x80) != 0 && skip_blanks(text) != text;
    if (*text == ',')
        return !keeps_commas || !is_digit(text[1]);
    return *text == '\0' || *text == ' ' || *text == ';' || (*text < ' ' && skip_blanks(text) != text);
}

/* These return where the field ends. */
static inline char *take_bare(char *text, bool keeps_commas, struct field *field) {
    char *end = text;
    uint64_t digits = 0;
    for (; is_digit(*end); end++)
        digits = 10 * digits + (uint64_t)(*end - '0');
    const char *after_digits = end;
    while (is_digit(*end) || !ends_field(end, keeps_commas && end > text && is_digit(end[-1])))
        end++;
    const size_t length = (size_t)(end - text);
    *field = (struct field){text, length, end == after_digits && length > 0 && length <= SAFE_DIGITS, digits};
    return end;
}

static char *take_quoted(char *text, struct field *field) {
    char *close = strchr(text + 1, '"');
    if (!close) {
        *field = (struct field){.text = text, .length = strlen(text)};
        return text + field->length;
    }
    *close = '\0';
    char *start = skip_blanks(text + 1);
    if (*skip_blanks(take_bare(start, true, field)) != '\0')
        *field = (struct field){.text = start, .length = (size_t)(close - start)};
    *close = '"';
    return close + 1;
}

static void split_cells(char *text, struct fields *fields) {
    fields->count = 0;
    fields->is_mixed = false;
    bool has_commas = false, after_comma = false;
    for (size_t index = 0; *text != '\0' && !is_comment(text); index++) {
        struct field spare;
        struct field *field = index < MAX_FIELDS ? &fields->at[index] : &spare;
        text = *text == '"' ? take_quoted(text, field) : take_bare(text, index > 0 && !has_commas, field);
        if (field->length > 0) {
            fields->count = index + 1;
            fields->is_mixed |= has_commas && !after_comma;
        }
        text = after_blanks(text);
        after_comma = *text == ',';
        has_commas |= after_comma && index == 0;
        if (after_comma || *text == ';')
            text = after_blanks(text + 1);
    }
}

void fields_split(char *text, struct fields *fields) {
    text = after_blanks(text);
    if (*text == ';' && !is_digit(text[1]) && !is_digit(text[strspn(text, ";\"")]))
        *text = '\0'; /* a comment, and not an empty first cell */
    split_cells(text, fields);
    /* A spreadsheet that held the whole line in one cell. */
    char *close = *text == '"' ? strchr(text + 1, '"') : NULL;
    if (close && (fields->count == 1 || is_comment(text + 1))) {
        *close = '\0';
        split_cells(after_blanks(text + 1), fields);
    }
}

bool field_is(const struct field *field, const char *words) {
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (length == field->length && strncasecmp(field->text, words, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

/* A short number with no exponent is the quotient of two exact doubles, so one division rounds it as strtod would. */
static bool read_short(const struct field *field, double *real) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *text = field->text + (field->text[0] == '-'), *end = field->text + field->length, *point = NULL;
    if (end - text > EXACT_DIGITS || end <= text)
        return false;
    int64_t digits = 0;
    for (const char *at = text; at < end; at++) {
        if (is_digit(*at))
            digits = 10 * digits + (*at - '0');
        else if (*at == '.' && !point && end - text > 1)
            point = at;
        else
            return false;
    }
    const double size = (double)digits / tens[point ? end - point - 1 : 0];
    *real = text == field->text ? size : -size;
    return true;
}

bool field_real(const struct field *field, double *real) {
    if (field->is_digits) {
        *real = (double)field->digits;
        return true;
    }
    if (read_short(field, real))
        return true;
    if (field->length == 0 || field->length > LONGEST_NUMBER)
        return false;
    char text[LONGEST_NUMBER + 1];
    for (size_t i = 0; i < field->length; i++) {
        const char c = field->text[i];
        if (!is_digit(c) && !strchr(".,-+eE", c)) /* strtod alone would also take "nan" and hexadecimal */
            return false;
        text[i] = (char)(c == ',' ? '.' : c);
    }
    text[field->length] = '\0';
    char *end = NULL;
    *real = strtod(text, &end);
    return *end == '\0' && isfinite(*real);
}

bool field_whole(const struct field *field, uint64_t *whole) {
    if (field->is_digits) {
        *whole = field->digits;
        return field->digits <= INT64_MAX;
    }
    double real = 0;
    if (!field_real(field, &real) || real < 0 || real >= 0x1p53 || real != floor(real))
        return false;
    *whole = (uint64_t)real;
    return field_comma(field) != COMMA_UNCLEAR;
}

enum comma field_comma(const struct field *field) {
    const char *comma = field->is_digits ? NULL : memchr(field->text, ',', field->length);
    if (!comma)
        return COMMA_NONE;
    const char *first = field->text + !is_digit(field->text[0]);
    const bool could_group = *first != '0' && comma - first <= 3 && field->text + field->length - comma == 4;
    return could_group ? COMMA_UNCLEAR : COMMA_DECIMAL;
}
