// The built-in fib as a plug-in: procedures may come from any file. They return results through fork and fulfil.
//
//     swingle bench --plugin examples/fib.cu --policy steal
#include <swingle/plugin.cuh>

#include "../procedures/fib/fib.cu"

SWG_WORKLOAD("fib-plugin", "naive Fibonacci, from the built-in workload's procedures", FibCall, FibSum, unit = "calls");

struct Inputs {
    SWG_PARAM(uint32_t, n, 36, "which Fibonacci number", cpu = 16, max = 88);
};

__device__ void start(swg::Start &start, const Inputs &in) { start.push<FibCall>({{}, in.n}); }

__device__ void check(swg::Check &check, const Inputs &in) {
    uint64_t value = 0;
    uint64_t next = 1;
    for (uint32_t i = 0; i < in.n; i++) {
        next += value;
        value = next - value;
    }
    check.expect("value", check.totals<FibCall>().value + check.totals<FibSum>().value, value);
    check.expect("calls", check.tasks<FibCall>(), 2 * next - 1);
    check.work(check.tasks<FibCall>());
}
