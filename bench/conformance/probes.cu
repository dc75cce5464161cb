// The conformance checker's tasks. Each spawns the children in its plan, and notes what it finds amiss.
// PROBES lists the program's procedures.
#include <swingle/procedure.cuh>

#include "bench/conformance/probes.h"

using swg::u32;

template <u32 BYTES>
struct ProbePayload {
    unsigned char bytes[BYTES];

    static SWG_DEVICE ProbePayload of(u32 id) {
        ProbePayload payload;
        memcpy(payload.bytes, &id, sizeof id);
        SWG_NO_UNROLL
        for (u32 i = sizeof id; i < BYTES; i++)
            payload.bytes[i] = probe_filler(id, i);
        return payload;
    }

    SWG_DEVICE u32 id() const {
        u32 id = 0;
        memcpy(&id, bytes, sizeof id);
        return id;
    }

    SWG_DEVICE bool is_intact() const {
        bool intact = true;
        SWG_NO_UNROLL
        for (u32 i = sizeof(u32); i < BYTES; i++)
            intact &= bytes[i] == probe_filler(id(), i);
        return intact;
    }
};

template <u32 BYTES, bool RANGES>
struct ProbeRanges {};

template <u32 BYTES>
struct ProbeRanges<BYTES, true> {
    static SWG_DEVICE ProbePayload<BYTES> at(const ProbePayload<BYTES> &base, uint64_t index) {
        return ProbePayload<BYTES>::of(base.id() + static_cast<u32>(index));
    }
};

template <u32 BYTES, bool RANKED>
struct ProbePriority {};

// Mostly small, with many ties, but some from all over the range.
template <u32 BYTES>
struct ProbePriority<BYTES, true> {
    static SWG_DEVICE u32 priority(const ProbePayload<BYTES> &payload) {
        const u32 hash = payload.id() * 0x9e3779b1U;
        if (payload.id() % 8 == 0)
            return payload.id() % 16 == 0 ? ~0U : hash;
        return (hash >> 16) % 40;
    }
};

// SCRATCH is 1 for a word for each lane, and 2 for a hoard.
template <u32 WIDTH, u32 SCRATCH>
struct ProbeScratch {
    u32 stamps[SCRATCH == 1 ? WIDTH : 32 * WIDTH];
};

template <u32 WIDTH>
struct ProbeScratch<WIDTH, 0> {};

// Never 0, which is what fresh memory holds.
SWG_DEVICE u32 stamp_of(const probe_args &args, u32 word) { return (word + args.salt) * 2 + 1; }

template <class Child, class Task>
SWG_DEVICE void spawn_probes(Task &task, u32 first, u32 count, bool as_range) {
    const auto payload = Child::Payload::of(first);
    if constexpr (Child::takes_ranges) {
        if (as_range)
            return task.template spawn_range<Child>(payload, count);
    }
    task.template spawn<Child>(payload);
}

template <class... Probes, class Task>
SWG_DEVICE void spawn_children(Task &task, u32 id, const probe_plan &plan) {
    const u32 calls = plan.as_range != 0 ? 1 : plan.children;
    // Which lane makes the first call varies, so that every warp of a team gets to spawn.
    SWG_NO_UNROLL
    for (u32 call = (task.rank + id * 37) % plan.width; call < calls; call += plan.width) {
        const u32 child = plan.first_child + call;
        const u32 procedure = task.args.plans[child].procedure;
        u32 index = 0;
        ((index++ == procedure ? spawn_probes<Probes>(task, child, plan.children, plan.as_range != 0) : void()), ...);
    }
}

SWG_DEVICE bool sees_trail(const probe_args &args, const probe_plan &parent, u32 rank, u32 width) {
    bool sees = true;
    SWG_NO_UNROLL
    for (u32 word = parent.trail + rank % parent.width; word < parent.trail + parent.width; word += width)
        sees &= args.trails[word] == stamp_of(args, word);
    return sees;
}

// A plain write, after the spawns, and in some lanes long after: only the scheduler orders it before the children.
SWG_DEVICE void leave_trail(const probe_args &args, u32 word) {
    constexpr u32 DAWDLER_SPACING = 61;
    constexpr u32 DAWDLE_NS = 2000;
    if ((word + args.salt) % DAWDLER_SPACING == 0)
        swg::nap(DAWDLE_NS);
    args.trails[word] = stamp_of(args, word);
}

// With a WEIGHT other than 0, its tasks have priorities too.
template <u32 WIDTH, u32 BYTES, bool RANGES, u32 SCRATCH, u32 WEIGHT>
struct Probe : swg::Procedure, ProbeRanges<BYTES, RANGES>, ProbePriority<BYTES, WEIGHT != 0> {
    static constexpr u32 width = WIDTH;
    static constexpr u32 weight = WEIGHT != 0 ? WEIGHT : 1;
    static constexpr bool takes_ranges = RANGES;
    using Payload = ProbePayload<BYTES>;
    using Args = probe_args;
    using Scratch = ProbeScratch<WIDTH, SCRATCH>;

    static __device__ void run(swg::Task<Probe> &task, const Payload &payload) {
        const probe_args &args = task.args;
        const u32 id = payload.id();
        if (id >= args.tasks || args.plans[id].width != WIDTH)
            return task.fail(static_cast<int32_t>(id));
        const probe_plan plan = args.plans[id];
        probe_tally &tally = args.tallies[id];

        if (plan.parent != PROBE_NO_PARENT && !sees_trail(args, args.plans[plan.parent], task.rank, WIDTH))
            swg::fetch_add(&tally.blind, 1U);
        if (!payload.is_intact())
            swg::fetch_add(&tally.garbled, 1U);
        if constexpr (SCRATCH != 0) {
            task.scratch.stamps[task.rank] = stamp_of(args, plan.trail + task.rank);
            task.sync();
        }

        swg::fetch_add(&tally.ran, 1U);
        spawn_children<PROBES>(task, id, plan);

        if constexpr (SCRATCH != 0) {
            const u32 opposite = WIDTH - 1 - task.rank;
            if (task.scratch.stamps[opposite] != stamp_of(args, plan.trail + opposite))
                swg::fetch_add(&tally.crowded, 1U);
        }
        leave_trail(args, plan.trail + task.rank);
    }
};
