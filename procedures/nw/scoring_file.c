/* Substitution matrices in NCBI's format: a line of column letters, then a row of scores for each letter. */
#include "procedures/nw/scoring_matrix.h"

#include <stdlib.h>
#include <string.h>

#include "common/formats/lines.h"

enum { MAX_FIELDS = SCORING_MAX_LETTERS + 1 };

struct fields {
    char *text[MAX_FIELDS]; /* the first of them */
    size_t count;
    size_t letters; /* how many are a single letter */
};

struct parser {
    struct scoring *scoring;
    size_t first_text_line, heading_line, last_line;
    int rows;
    bool labelled; /* whether rows start with their letter */
    bool has_row[SCORING_MAX_LETTERS];
};

/* Punctuation too: published matrices have columns for '*', '-' and '?'. */
static bool is_letter(const char *field) { return *field > ' ' && *field <= '~' && !is_digit(*field) && !field[1]; }

/* Commas separate too, as a spreadsheet saves them. */
static struct fields split_fields(char *text) {
    struct fields fields = {0};
    for (text = skip_blanks(text); *text && !starts_comment(*text); text = skip_blanks(text)) {
        char *field = text;
        while (*text && *text != ',' && skip_blanks(text) == text)
            text++;
        char *end = text;
        text = *text == ',' ? text + 1 : skip_blanks(text);
        *end = '\0';
        if (end == field)
            continue;
        if (fields.count < MAX_FIELDS)
            fields.text[fields.count] = field;
        fields.count++;
        fields.letters += is_letter(field);
    }
    return fields;
}

static bool take_heading(struct parser *parser, const struct line *line, const struct fields *fields,
                         struct problem *problem) {
    struct scoring *scoring = parser->scoring;
    if (fields->count > SCORING_MAX_LETTERS)
        return refuse_line(problem, line, "%zu letters; a matrix has at most %d", fields->count, SCORING_MAX_LETTERS);
    for (size_t i = 0; i < fields->count; i++) {
        const char letter = upper_case(*fields->text[i]);
        if (scoring_index(scoring, letter) >= 0)
            return refuse_line(problem, line, "two columns for '%c'", letter);
        scoring->alphabet[scoring->letters++] = letter;
    }
    parser->heading_line = line->number;
    return true;
}

/* Biopython writes 4 as 4.0, and a typeset table has a true minus sign. */
static bool parse_score(const struct line *line, const char *field, int32_t *score, struct problem *problem) {
    static const char minus_sign[] = "\xe2\x88\x92";
    const bool typeset = strncmp(field, minus_sign, strlen(minus_sign)) == 0;
    const char *digits = field + (typeset ? strlen(minus_sign) : (size_t)(*field == '-' || *field == '+'));
    char *end;
    const long magnitude = strtol(digits, &end, 10);
    if (*end == '.')
        end += 1 + strspn(end + 1, "0");
    if (!is_digit(*digits) || *end)
        return refuse_line(problem, line, "the score '%.40s' is not an integer", field);
    if (magnitude > SCORING_MAX_MAGNITUDE)
        return refuse_line(problem, line, "the score %.40s is not between -%d and %d", field, SCORING_MAX_MAGNITUDE,
                           SCORING_MAX_MAGNITUDE);
    *score = (int32_t)(typeset || *field == '-' ? -magnitude : magnitude);
    return true;
}

/* Rows that start with their letter may come in any order; rows without follow the columns'. */
static bool take_row(struct parser *parser, const struct line *line, const struct fields *fields,
                     struct problem *problem) {
    struct scoring *scoring = parser->scoring;
    const bool labelled = is_letter(fields->text[0]);
    const char letter = upper_case(*fields->text[0]);
    const int row = labelled ? scoring_index(scoring, letter) : parser->rows;
    if (row < 0)
        return refuse_line(problem, line, "a row for '%c', which is not among the columns of line %zu", letter,
                           parser->heading_line);
    if (row == scoring->letters)
        return refuse_line(problem, line, "'%.40s' follows the last row", fields->text[0]);
    if (parser->rows > 0 && labelled != parser->labelled)
        return refuse_line(problem, line, "some rows start with their letter and some do not");
    if (parser->has_row[row])
        return refuse_line(problem, line, "two rows for '%c'", letter);
    if (fields->count - labelled != (size_t)scoring->letters)
        return refuse_line(problem, line, "the row for '%c' has %zu scores, but line %zu names %d columns",
                           scoring->alphabet[row], fields->count - labelled, parser->heading_line, scoring->letters);
    for (int column = 0; column < scoring->letters; column++)
        if (!parse_score(line, fields->text[column + labelled], &scoring->scores[row][column], problem))
            return false;
    parser->has_row[row] = true;
    parser->labelled = labelled;
    parser->rows++;
    return true;
}

static bool take_line(void *context, const struct line *line, struct problem *problem) {
    struct parser *parser = context;
    const struct fields fields = split_fields(line->text);
    if (fields.count == 0)
        return true;
    parser->last_line = line->number;
    if (parser->heading_line)
        return take_row(parser, line, &fields, problem);
    if (fields.letters == fields.count)
        return take_heading(parser, line, &fields, problem);
    if (parser->first_text_line == 0) /* a title, if a heading follows */
        parser->first_text_line = line->number;
    return true;
}

bool scoring_file_read(FILE *source, const char *path, struct scoring *scoring, struct problem *problem) {
    *scoring = (struct scoring){0};
    snprintf(scoring->name, sizeof scoring->name, "%s", path);
    struct parser parser = {.scoring = scoring};
    if (!lines_read(source, path, take_line, &parser, problem))
        return false;
    if (parser.last_line == 0)
        return refuse(problem, "%s: the file is empty, or holds no matrix", path);
    if (parser.heading_line == 0)
        return refuse_line(problem, &(struct line){.path = path, .number = parser.first_text_line},
                           "expected the letters of a matrix's columns, such as 'A R N D', here or further down");
    for (int row = 0; row < scoring->letters; row++)
        if (!parser.has_row[row])
            return refuse_line(problem, &(struct line){.path = path, .number = parser.last_line},
                               "the matrix ends with no row for '%c'", scoring->alphabet[row]);
    return true;
}
