/* A reducer's value with the rule that merges it, so that warps and the host merge reducers without knowing their
 * types. */
#ifndef SWINGLE_RUNTIME_ABI_CELL_H
#define SWINGLE_RUNTIME_ABI_CELL_H

#include <stdint.h>

enum swg_cell_operation { SWG_CELL_SUM, SWG_CELL_MIN, SWG_CELL_MAX };
enum swg_cell_type { SWG_CELL_UNSIGNED, SWG_CELL_SIGNED, SWG_CELL_REAL };

struct swg_cell {
    uint64_t bits;
    uint32_t operation;
    uint32_t type;
};

/* The bits of `cell` with the value in `other` merged in. */
static inline uint64_t swg_cell_merge(struct swg_cell cell, uint64_t other) {
    union {
        uint64_t bits;
        double real;
    } a = {cell.bits}, b = {other};

    if (cell.operation == SWG_CELL_SUM) {
        if (cell.type != SWG_CELL_REAL)
            return a.bits + b.bits;
        a.real += b.real;
        return a.bits;
    }
    int less = cell.type == SWG_CELL_REAL     ? a.real < b.real
               : cell.type == SWG_CELL_SIGNED ? (int64_t)a.bits < (int64_t)b.bits
                                              : a.bits < b.bits;
    return less == (cell.operation == SWG_CELL_MIN) ? a.bits : b.bits;
}

#endif
