#include "tests/support/vertices.h"

#include <stdlib.h>

static uint32_t draw(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

void vertices_push(const struct vertices *subject, enum vertex_kind kind, uint32_t first, uint32_t count) {
    const struct vertex_root root = {.kind = kind, .first = first, .count = count};
    assert_ok(swg_program_push(subject->program, first % 2, &root, sizeof root, 1));
}

struct vertex_totals vertices_run(struct vertices *subject, uint64_t seed) {
    subject->args.salt += subject->size;
    for (size_t i = 0; i < 2; i++)
        assert_ok(swg_program_set_args(subject->program, i, &subject->args, sizeof subject->args));
    const swg_status status = (subject->run ? subject->run : harness_run)(subject->program, seed);
    cr_assert(status == SWG_OK, "%s, seed %d: %s", subject->policy, (int)seed, swg_last_error());
    struct vertex_totals each[2];
    for (size_t i = 0; i < 2; i++)
        assert_ok(swg_program_get_totals(subject->program, i, &each[i], sizeof *each));
    cr_expect(each[0].blind + each[1].blind == 0, "%s, seed %d: a write was not seen", subject->policy, (int)seed);
    return (struct vertex_totals){each[0].identities + each[1].identities, each[0].sum + each[1].sum, 0};
}

/* Inputs come from the `reach` vertices before, one from each quarter. Vertex 0 has many readers besides. */
static void plan_graph(struct vertex_plan *plans, uint32_t *readers, uint32_t size, uint32_t reach, uint64_t seed) {
    for (uint32_t id = 1; id < size; id++) {
        struct vertex_plan *plan = &plans[id];
        for (uint32_t i = 0; i + 1 < VERTEX_MAX_INPUTS; i++) {
            const uint32_t distance = 1 + i * reach + draw(&seed, reach);
            if (distance < id && draw(&seed, 4) != 0)
                plan->inputs[plan->input_count++] = id - distance;
        }
        if (id < 400 && id % 2 == 0)
            plan->inputs[plan->input_count++] = 0;
        for (uint32_t i = 0; i < plan->input_count; i++)
            plans[plan->inputs[i]].first_reader++;
    }
    for (uint32_t id = 1; id <= size; id++)
        plans[id].first_reader += plans[id - 1].first_reader;
    for (uint32_t id = 1; id < size; id++)
        for (uint32_t i = 0; i < plans[id].input_count; i++)
            readers[--plans[plans[id].inputs[i]].first_reader] = id;
}

/* The counters are never zeroed here: each run must leave them so. */
void vertices_check_graph(struct vertices *subject, uint64_t seed) {
    const uint32_t size = subject->size;
    struct vertex_plan *plans = calloc(size + 1, sizeof *plans);
    uint32_t *readers = calloc(size, VERTEX_MAX_INPUTS * sizeof *readers);
    cr_assert(plans && readers);
    plan_graph(plans, readers, size, 1 + size / (seed % 2 == 0 ? 16 : 256), seed);
    subject->args.plans = harness_alloc(plans, (size + 1) * sizeof *plans);
    subject->args.readers = harness_alloc(readers, (size_t)size * VERTEX_MAX_INPUTS * sizeof *readers);

    uint64_t identities = 0;
    assert_ok(swg_program_clear(subject->program));
    for (uint32_t id = 0; id < size; id++) {
        identities += (uint64_t)(id + 1) * subject->widths[id % 2];
        if (plans[id].input_count == 0)
            vertices_push(subject, VERTEX_OF_GRAPH, id, 0);
    }
    cr_expect(vertices_run(subject, seed).identities == identities && harness_info(subject->program).tasks == size,
              "%s, seed %d: not every vertex ran once", subject->policy, (int)seed);
    swg_runtime_free(harness_runtime(), (void *)subject->args.plans);
    swg_runtime_free(harness_runtime(), (void *)subject->args.readers);
    free(plans);
    free(readers);
}

void vertices_check_fork_join(struct vertices *subject, uint64_t seed) {
    const uint64_t count = subject->size - seed % 7;
    assert_ok(swg_program_clear(subject->program));
    vertices_push(subject, VERTEX_SPLIT, 0, (uint32_t)count);
    cr_expect(vertices_run(subject, seed).sum == count * (count - 1) / 2, "%s, seed %d: wrong sum", subject->policy,
              (int)seed);
}

void vertices_allocate(struct vertices *subject) {
    subject->args.counters = harness_alloc(NULL, subject->size * sizeof(uint32_t));
    subject->args.trails = harness_alloc(NULL, (size_t)subject->size * VERTEX_MAX_WIDTH * sizeof(uint32_t));
}

void vertices_free(const struct vertices *subject) {
    swg_runtime_free(harness_runtime(), subject->args.counters);
    swg_runtime_free(harness_runtime(), subject->args.trails);
}
