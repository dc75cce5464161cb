// Callers that each make a crowd of Members in one long loop, in all the ways that a task can.
#include <swingle/procedure.cuh>

#include "tests/device/crowds.h"

struct Member : swg::Procedure {
    static constexpr bool dependent = true;
    static constexpr bool continuation = true;
    struct Payload {
        uint32_t id;
        uint32_t priority;
        swg::Promise<> promise;
    };
    using Args = crowd_args;
    struct Totals {
        swg::Sum<uint64_t> squares; // of the ids plus 1
    };

    static __device__ uint32_t priority(const Payload &self) { return self.priority; }

    static __device__ Payload at(const Payload &base, uint64_t index) {
        return {base.id + static_cast<uint32_t>(index), base.priority, {}};
    }

    static __device__ void run(swg::Task<Member> &task, const Payload &self) {
        const uint64_t number = uint64_t{self.id} + 1;
        task.totals.squares.add(number * number);
        if (const uint32_t place = swg::fetch_add(&task.args.log->length, 1U); place < CROWD_LOG_LENGTH)
            task.args.log->priorities[place] = self.priority;
        task.fulfil(self.promise);
        if (number == task.args.doomed)
            task.fail(CROWD_FAILURE_CODE);
    }
};

// Only wide Callers have priorities and come in ranges.
template <bool IS_WIDE>
struct Ranked {};
template <>
struct Ranked<true> {
    static __device__ uint32_t priority(const crowd_caller &self) { return self.priority; }

    static __device__ crowd_caller at(crowd_caller base, uint64_t index) {
        base.first += static_cast<uint32_t>(index) * base.count;
        return base;
    }
};

template <uint32_t WIDTH>
struct Caller : swg::Procedure, Ranked<(WIDTH > 32)> {
    static constexpr uint32_t width = WIDTH;
    using Payload = crowd_caller;
    using Args = crowd_args;
    using Result = uint32_t;
    using Task = swg::Task<Caller>;

    static __device__ void run(Task &task, const Payload &self) {
        if (self.waits != 0 || self.deed == CROWD_BRANCH) {
            if (task.rank == 0)
                go_on(task, self);
        } else if (self.deed == CROWD_RANGE) {
            if (task.rank == 0)
                task.template spawn_range<Member>({self.first, self.priority, {}}, self.count);
        } else {
            const uint32_t rounds = self.deed == CROWD_ARRIVE ? 2 * self.count
                                    : self.deed == CROWD_FORK ? self.count / 2
                                                              : self.count;
            SWG_NO_UNROLL
            for (uint32_t i = task.rank, pass = 0; i < rounds; pass++) {
                // Now and then some lanes make a call that the others do not, so a warp falls out of step.
                const bool hurries = self.scatters != 0 && pass % 19 == 11 && (task.rank + pass) % 5 == 0;
                SWG_NO_UNROLL
                for (uint32_t left = hurries ? 2 : 1; left != 0 && i < rounds; left--, i += width)
                    call(task, self, self.first + (self.deed == CROWD_FORK ? 2 * i : i % self.count));
            }
        }
    }

private:
    static __device__ void go_on(Task &task, Payload self) {
        uint32_t children = 1;
        if (self.waits != 0)
            self.waits = swg::load_relaxed(&task.args.log->length) < self.first ? 1 : 0;
        else
            children = self.count-- != 0 ? 2 : 0;
        SWG_NO_UNROLL
        for (uint32_t i = 0; i < children; i++)
            task.template spawn<Caller>(self);
    }

    static __device__ void call(Task &task, const Payload &self, uint32_t id) {
        Member::Payload member{id, self.priority >> (self.scatters != 0 ? id / 2 * 13 % 32 : 0), {}};
        if (self.deed == CROWD_COMPLETE)
            return task.complete(id);
        if (self.deed == CROWD_ARRIVE)
            return task.template arrive<Member>(static_cast<swg::Counter *>(task.args.counters)[id], 2, member);
        if (self.deed != CROWD_SPAWN) {
            member.promise = task.template fork<Member>(member, 1).promise();
            member.id++;
        }
        if (self.deed == CROWD_FULFIL)
            task.fulfil(member.promise);
        else
            task.template spawn<Member>(member);
    }
};
