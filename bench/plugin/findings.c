#include "bench/plugin/findings.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)SWG_HOOK_FIELDS <= (int)MAX_ANSWER_FIELDS, "an answer must hold all that a check reports");

static double real_of(struct swg_hook_number number) {
    double real = 0;
    memcpy(&real, &number.bits, sizeof real);
    return real;
}

static struct number_text text_of(struct swg_hook_number number) {
    struct number_text out;
    if (number.type == SWG_CELL_REAL)
        (void)snprintf(out.text, sizeof out.text, "%.17g", real_of(number));
    else if (number.type == SWG_CELL_SIGNED)
        (void)snprintf(out.text, sizeof out.text, "%" PRId64, (int64_t)number.bits);
    else
        (void)snprintf(out.text, sizeof out.text, "%" PRIu64, number.bits);
    return out;
}

/* A number that our JSON cannot hold becomes a text. */
static struct answer_field field_of(const struct swg_hook_field *field, struct number_text *room) {
    const struct swg_hook_number number = field->value;
    if (number.type == SWG_CELL_REAL && isfinite(real_of(number)))
        return (struct answer_field){.name = field->name, .is_real = true, .real = real_of(number)};
    if (number.type == SWG_CELL_SIGNED || (number.type == SWG_CELL_UNSIGNED && number.bits <= INT64_MAX))
        return (struct answer_field){.name = field->name, .integer = (int64_t)number.bits};
    *room = text_of(number);
    return (struct answer_field){.name = field->name, .text = room->text};
}

/* So that the name can stand in name=value, in CSV and in JSON. */
static void make_plain(char *name) {
    for (; *name != '\0'; name++)
        if (!isalnum((unsigned char)*name))
            *name = '_';
}

bool findings_answer(struct findings *findings, uint64_t tasks, struct answer *answer, struct problem *problem) {
    struct swg_hook_findings *found = &findings->found;
    if (found->field_count > SWG_HOOK_FIELDS)
        return refuse(problem, "check reports %u values, and an answer holds %d at most", found->field_count,
                      SWG_HOOK_FIELDS);
    *answer = (struct answer){.fields = {{.name = "tasks", .integer = (int64_t)tasks}},
                              .work = found->work.present ? real_of(found->work) : (double)tasks};
    if (!isfinite(answer->work) || answer->work < 0)
        return refuse(problem, "check gives %g as the work, which must be finite and not negative", answer->work);
    for (size_t i = 0; i < found->field_count; i++) {
        make_plain(found->fields[i].name);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(found->fields[earlier].name, found->fields[i].name) == 0)
                return refuse(problem, "check reports %s twice", found->fields[i].name);
        answer->fields[i] = field_of(&found->fields[i], &findings->values[i]);
    }
    return true;
}

enum verdict findings_verdict(const struct findings *findings, struct problem *remark) {
    const struct swg_hook_findings *found = &findings->found;
    if (found->failed) {
        refuse(remark, "wrong answer: %s", found->text);
        if (found->expected.present)
            problem_append(remark, " is %s, expected %s", text_of(found->got).text, text_of(found->expected).text);
        else if (found->got.present)
            problem_append(remark, " %s", text_of(found->got).text);
        return VERDICT_FAILED;
    }
    if (found->checked && !found->skipped)
        return VERDICT_PASSED;
    problem_append(remark, "%s", found->skipped ? found->text : "the plug-in checks nothing");
    return VERDICT_SKIPPED;
}
