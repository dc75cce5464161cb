/* What a plug-in's inspect and check found, as an answer and a verdict. */
#ifndef BENCH_PLUGIN_FINDINGS_H
#define BENCH_PLUGIN_FINDINGS_H

#include "procedures/answer.h"
#include "runtime/abi/hook_board.h"

struct number_text {
    char text[32];
};

/* An answer points into this. */
struct findings {
    struct swg_hook_findings found;
    struct number_text values[SWG_HOOK_FIELDS];
};

/* `tasks` is the work, unless the check gave another. */
bool findings_answer(struct findings *findings, uint64_t tasks, struct answer *answer, struct problem *problem);
enum verdict findings_verdict(const struct findings *findings, struct problem *remark);

#endif
