// A reducer has the layout of a swg_cell, so the runtime reads any procedure's Totals as an array of cells. The rule is
// a constant member, and costs no register.
#pragma once

#include <swingle/target.cuh>

#include "runtime/abi/cell.h"

namespace swg {

template <class T>
struct ReducerType; // only the three below

template <>
struct ReducerType<u64> {
    static constexpr u32 id = SWG_CELL_UNSIGNED;
    static constexpr u64 lowest = 0;
    static constexpr u64 highest = ~u64{0};
};

template <>
struct ReducerType<i64> {
    static constexpr u32 id = SWG_CELL_SIGNED;
    static constexpr i64 highest = 0x7fffffffffffffff;
    static constexpr i64 lowest = -highest - 1;
};

template <>
struct ReducerType<double> {
    static constexpr u32 id = SWG_CELL_REAL;
    static constexpr double highest = __builtin_bit_cast(double, u64{0x7ff} << 52); // infinity
    static constexpr double lowest = -highest;
};

template <class T, u32 Operation>
class Reducer {
    T held = Operation == SWG_CELL_SUM   ? T{}
             : Operation == SWG_CELL_MIN ? ReducerType<T>::highest
                                         : ReducerType<T>::lowest;
    [[maybe_unused]] u32 operation = Operation;
    [[maybe_unused]] u32 type = ReducerType<T>::id;

public:
    SWG_DEVICE void add(T term) {
        if constexpr (Operation == SWG_CELL_SUM)
            held += term;
        else
            held = Operation == SWG_CELL_MIN ? least(held, term) : greatest(held, term);
    }

    // For a plug-in's check. Within a task it is only this lane's part.
    SWG_DEVICE operator T() const { return held; }
};

} // namespace swg
