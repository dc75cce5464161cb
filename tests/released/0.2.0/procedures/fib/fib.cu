// Naive Fibonacci: a thread task for each call, and a continuation for each sum.
#include <swingle/procedure.cuh>

struct FibBase : swg::Procedure {
    using Result = swg::Promise<uint64_t>;
    struct Totals { // as in fib_totals
        swg::Sum<uint64_t> tasks;
        swg::Sum<uint64_t> value;
    };

    // Only the root's promise is empty.
    template <class P>
    static __device__ __forceinline__ void give(swg::Task<P> &task, Result result, uint64_t value) {
        task.fulfil(result, value);
        task.totals.value.add(result ? 0 : value);
    }
};

struct FibSum : FibBase {
    static constexpr bool continuation = true;
    struct Payload {
        Result result;
        uint64_t terms[2];
    };

    static __device__ __forceinline__ void run(swg::Task<FibSum> &task, const Payload &sum) {
        task.totals.tasks.add(1);
        give(task, sum.result, sum.terms[0] + sum.terms[1]);
    }
};

struct FibCall : FibBase {
    struct Payload { // as in fib_root
        Result result;
        uint64_t n;
    };

    static __device__ __forceinline__ void run(swg::Task<FibCall> &task, const Payload &call) {
        task.totals.tasks.add(1);
        if (call.n < 2)
            return give(task, call.result, call.n);
        const swg::Join<FibSum> sum = task.fork<FibSum>({call.result, {}}, 2);
        task.spawn<FibCall>({sum.promise(&FibSum::Payload::terms, 0), call.n - 1});
        task.spawn<FibCall>({sum.promise(&FibSum::Payload::terms, 1), call.n - 2});
    }
};
