#include "common/formats/graph/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/formats/lines.h"

enum { SAFE_DIGITS = 19 /* fit 64 bits */, EXACT_DIGITS = 15 /* fit a double */, LONGEST_NUMBER = 400 };

static inline bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

/* Most lines have single spaces, which are not worth a call. */
static inline char *after_blanks(char *text) {
    text += *text == ' ' || *text == '\t';
    return is_visible_ascii(*text) || *text == '\0' ? text : skip_blanks(text);
}

/* It stands where a number should, and must not pass for a comment. */
static bool is_spreadsheet_error(const char *text) {
    static const char *const errors[] = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (strncmp(text, errors[i], strlen(errors[i])) == 0)
            return true;
    return false;
}

static inline bool is_comment(const char *text) {
    return *text == '%' || *text == '!' || (text[0] == '/' && text[1] == '/') ||
           (*text == '#' && !is_spreadsheet_error(text));
}

static inline bool ends_field(char *text, bool keeps_commas) {
    if (*text == '\0' || *text == ' ' || *text == '\t' || *text == ';')
        return true;
    if (*text == ',')
        return !keeps_commas || !is_digit(text[1]);
    return !is_visible_ascii(*text) && skip_blanks(text) != text;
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

/* Nearly every line of a large file: bare numbers, with the same single separator between them. */
static bool split_plain(const char *text, struct fields *fields) {
    char separator = '\0';
    for (size_t count = 1; count <= MAX_FIELDS && is_digit(*text); count++) {
        const char *end = text;
        uint64_t digits = 0;
        for (; is_digit(*end); end++)
            digits = 10 * digits + (uint64_t)(*end - '0');
        const bool is_digits = *end != '.' && end - text <= SAFE_DIGITS;
        while (*end == '.' || is_digit(*end))
            end++;
        fields->at[count - 1] = (struct field){text, (size_t)(end - text), is_digits, digits};
        fields->count = count;
        if (count == 1 && (*end == ' ' || *end == '\t' || *end == ',' || *end == ';'))
            separator = *end;
        if (*end != separator || *end == '\0')
            return *end == '\0';
        text = end + 1;
    }
    return false;
}

void fields_split(char *text, struct fields *fields) {
    fields->is_mixed = false;
    if (split_plain(text, fields))
        return;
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

/* Returns how many there were. */
static long take_digits(const char **at, const char *end, uint64_t *digits) {
    const char *start = *at;
    for (; *at < end && is_digit(**at); ++*at)
        *digits = 10 * *digits + (uint64_t)(**at - '0');
    return *at - start;
}

/* Few digits and a small power of ten are both exact as doubles, so one operation rounds the number as strtod would. */
static bool read_short(const struct field *field, double *real) {
    static const double tens[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *at = field->text + (field->text[0] == '-'), *end = field->text + field->length;
    uint64_t digits = 0, exponent = 0;
    const long whole_length = take_digits(&at, end, &digits);
    at += at < end && *at == '.';
    const long fraction_length = take_digits(&at, end, &digits);
    long power = -fraction_length;
    if (end - at >= 2 && end - at <= 4 && upper_case(*at) == 'E') {
        const char sign = at[1];
        at += sign == '-' || sign == '+' ? 2 : 1;
        if (take_digits(&at, end, &exponent) == 0)
            return false;
        power += sign == '-' ? -(long)exponent : (long)exponent;
    }
    const long length = whole_length + fraction_length;
    if (at != end || length == 0 || length > EXACT_DIGITS || labs(power) >= (long)(sizeof tens / sizeof *tens))
        return false;
    const double size = power < 0 ? (double)digits / tens[-power] : (double)digits * tens[power];
    *real = field->text[0] == '-' ? -size : size;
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
