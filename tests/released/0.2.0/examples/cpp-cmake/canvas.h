// Shared by the host and the procedure.
#pragma once

#include <stdint.h>

constexpr uint32_t BLANK = 0;
constexpr uint32_t WALL = 1;
constexpr uint32_t PAINTED = 2;

// A square image with a wall all round it.
struct Canvas {
    uint32_t *pixels;
    uint32_t side;
};
