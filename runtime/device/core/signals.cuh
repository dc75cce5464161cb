// How a task tells others of its end: by an arrival at a counter, by fulfilling a promise, or by a result for the host.
//
// Each must wait until the whole team has finished, so it is staged like a spawn, as a task of one of the procedures
// here. Their deques are the worker's own business: it sends them between batches, and no policy sees them.
#pragma once

#include <swingle/procedure.cuh>

namespace swg {

template <class P>
struct Arrival : Procedure {
    using Successor = P;
    struct Payload {
        Counter *counter;
        u32 arrivals;
        u32 follow;
        typename P::Payload successor;
    };
};

template <class P>
struct Completion : Procedure {
    using Sender = P;
    using Payload = typename P::Result;
};

struct Fulfilment : Procedure {
    struct Payload {
        u32 record;
    };
};

// What one lane has to send, if anything.
template <class S>
struct Signal {
    bool present;
    typename S::Payload payload;
};

} // namespace swg
