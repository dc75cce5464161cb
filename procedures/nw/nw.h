/* What the host and the device code of Needleman-Wunsch agree on.
 *
 * The device computes G[i][j] = H[i][j] + gap * (i + j), for which
 *
 *     G[i][j] = max(G[i-1][j-1] + gain(a_i, b_j), G[i-1][j], G[i][j-1]),    gain = max(S + 2 * gap, 0).
 *
 * A cell then costs one add and one three-way max, and row and column 0 are zeros. G never falls along a row or a
 * column, so a row or column whose gains are 0 repeats the one before it. Symbol 0 is such padding, and with it no cell
 * needs a guard.
 *
 * The host fixes at compile time NW_PREFETCH and the nw_shape of tiles or stripes, as NW_WARPS, NW_LANE_ROWS and so on.
 * NW_SPARE_WARPS pad a stripe's team, so that its block suits the other workloads of a shared kernel.
 */
#ifndef PROCEDURES_NW_NW_H
#define PROCEDURES_NW_NW_H

#include <stdint.h>

#ifdef __CUDACC_RTC__
#define NW_SHARED static __device__ __forceinline__
#else
#define NW_SHARED static inline
#endif

enum {
    NW_RECORD_ALIGNMENT = 16, /* b's records are padded to a multiple of this, and a's to one of a lane's rows */
    NW_STRETCH_COLUMNS = 128  /* a tile's input arrives in stretches of this many columns */
};

/* A sequence. It is `cut` if it spans several tiles: only then are there borders to pass on. */
struct nw_record {
    uint32_t start; /* in its side's symbols */
    uint32_t length;
    uint32_t cut_before;   /* how many earlier records are cut */
    uint32_t tiles_before; /* and how many tiles those span */
};

/* All the records of a, which lie along the rows, or of b. */
struct nw_side {
    const struct nw_record *records;
    const uint8_t *symbols;
    int32_t *borders; /* lines of G that run along this side, each as long as `symbols`: see nw_border_line */
    uint32_t count;
    uint32_t padded_length; /* of all records */
    uint32_t cut;           /* records */
    uint32_t tiles;         /* of the cut records */
};

/* Tiles on one diagonal run one after another, so they can share a counter and a corner. */
struct nw_diagonal {
    uint32_t counter;
    int32_t corner;
    uint32_t rest_of_sector[6];
};

struct nw_args {
    struct nw_side a, b;
    const void *gains; /* [symbol of a][symbol of b, less 1] */
    struct nw_diagonal *diagonals;
    int32_t *scores; /* [record of a][record of b] */
    uint32_t gap;
    uint32_t keeps_borders; /* for a traceback; otherwise each tile overwrites the borders that it read */
};

struct nw_tile {
    uint32_t a, b;        /* records */
    uint32_t row, column; /* in tiles */
};

/* An empty record has a tile too, which writes its scores. */
NW_SHARED uint32_t nw_tiles_of(uint32_t length, uint32_t edge) { return length == 0 ? 1 : (length - 1) / edge + 1; }

/* Which line of the other side's borders follows this tile of the record. */
NW_SHARED uint64_t nw_border_line(struct nw_record record, uint32_t tile, uint32_t keeps_borders) {
    return keeps_borders ? record.tiles_before + tile : record.cut_before;
}

#endif
