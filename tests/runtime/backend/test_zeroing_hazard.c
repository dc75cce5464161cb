/* The machine code here is from a kernel in which the soak met the fault. */
#include <criterion/criterion.h>
#include <stdint.h>
#include <string.h>

#include "runtime/backend/cuda/zeroing_hazard.h"

Test(zeroing_hazard, only_a_zeroing_that_may_be_overwritten_stalls_longer) {
    uint64_t code[][2] = {
        {0x0000000000147805, 0x000fe4000001ff00}, /*     CS2R R20, SRZ */
        {0x0000000000127805, 0x000fe4000001ff00}, /*     CS2R R18, SRZ */
        {0x0000004011124825, 0x008fe200078e0016}, /* @P4 IMAD.WIDE.U32 R18, R17, 0x40, R22 */
        {0x000000ff1a1a9848, 0x000fe40003fe0000}, /* @!P1 VIMNMX.U32 R26, R26, 0xff, PT */
        {0x000000ff1200720c, 0x000fc60003f65070}, /*     ISETP.NE.U32.AND P3, PT, R18, RZ, PT */
        {0x0000000000127805, 0x000fe4000001ff00}, /*     CS2R R18, SRZ */
    };
    uint64_t expected[sizeof code / sizeof *code][2];
    memcpy(expected, code, sizeof code);
    expected[1][1] = 0x000ff0000001ff00; /* 8 cycles */
    swg_mend_zeroing_hazards(code, sizeof code);
    cr_expect_arr_eq(code, expected, sizeof code);
}
