#include "common/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* digits * 10^exponent */
struct decimal {
    uint64_t digits;
    long exponent;
    bool overflowed;
};

static void multiply_add(struct decimal *number, uint64_t factor, uint64_t addend) {
    number->overflowed |= __builtin_mul_overflow(number->digits, factor, &number->digits);
    number->overflowed |= __builtin_add_overflow(number->digits, addend, &number->digits);
}

static bool is_digit(char c) { return isdigit((unsigned char)c) != 0; }

/* Returns how many digits it read. */
static long read_digits(const char **text, struct decimal *number) {
    long length = 0;
    for (; is_digit(**text); ++*text, length++)
        multiply_add(number, 10, (uint64_t)(**text - '0'));
    return length;
}

static bool read_exponent(const char *text, struct decimal *number) {
    enum { BEYOND_ANY_COUNT = 1000 };
    bool negative = *text == '-';
    if (negative || *text == '+')
        text++;
    struct decimal exponent = {0};
    if (read_digits(&text, &exponent) == 0 || *text != '\0')
        return false;
    long size = exponent.overflowed || exponent.digits > BEYOND_ANY_COUNT ? BEYOND_ANY_COUNT : (long)exponent.digits;
    number->exponent += negative ? -size : size;
    return true;
}

static bool read_suffix(const char *text, struct decimal *number) {
    static const struct {
        const char *name;
        uint64_t factor;
    } suffixes[] = {{"", 1},          {"k", 1000},      {"M", 1000000},  {"G", 1000000000},
                    {"Ki", 1U << 10}, {"Mi", 1U << 20}, {"Gi", 1U << 30}};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        if (strcmp(text, suffixes[i].name) == 0) {
            multiply_add(number, suffixes[i].factor, 0);
            return true;
        }
    }
    return false;
}

static bool read_decimal(const char *text, struct decimal *number) {
    if (read_digits(&text, number) == 0)
        return false;
    if (*text == '.') {
        text++;
        number->exponent = -read_digits(&text, number);
    }
    return *text == 'e' || *text == 'E' ? read_exponent(text + 1, number) : read_suffix(text, number);
}

bool parse_count(const char *name, const char *text, struct count_range range, uint64_t *count,
                 struct problem *problem) {
    bool negative = *text == '-';
    struct decimal number = {0};
    if (!read_decimal(negative ? text + 1 : text, &number))
        return refuse(problem, "%s must be a count such as 5000, 1e6, 4M or 64Ki, not '%s'", name, text);
    if (negative)
        return refuse(problem, "%s cannot be negative: '%s'", name, text);

    for (; number.exponent > 0; number.exponent--)
        multiply_add(&number, 10, 0);
    for (; number.exponent < 0 && !number.overflowed; number.exponent++) {
        if (number.digits % 10 != 0)
            return refuse(problem, "%s must be a whole number, not '%s'", name, text);
        number.digits /= 10;
    }
    if (number.overflowed || number.digits < range.least || number.digits > range.most)
        return refuse(problem, "%s must be from %" PRIu64 " to %" PRIu64 ", not '%s'", name, range.least, range.most,
                      text);
    *count = number.digits;
    return true;
}

bool parse_real(const char *name, const char *text, struct real_range range, double *real, struct problem *problem) {
    char *end = NULL;
    double value = strtod(text, &end);
    /* strtod alone would also take "nan", "inf", hexadecimal and leading spaces. */
    if (end == text || *end != '\0' || text[strspn(text, "0123456789.eE+-")] != '\0')
        return refuse(problem, "%s must be a number, not '%s'", name, text);
    if (value < range.least || value > range.most)
        return refuse(problem, "%s must be from %g to %g, not '%s'", name, range.least, range.most, text);
    *real = value;
    return true;
}

struct prefix prefix_for(double value) {
    static const struct prefix prefixes[] = {{1e15, "P"}, {1e12, "T"}, {1e9, "G"},  {1e6, "M"}, {1e3, "k"},
                                             {1, ""},     {1e-3, "m"}, {1e-6, "µ"}, {1e-9, "n"}};
    const double size = value > 0 ? value : 1;
    size_t i = 0;
    while (i + 1 < sizeof prefixes / sizeof *prefixes && size < 0.9995 * prefixes[i].scale)
        i++;
    return prefixes[i];
}
