// Constants that a define may replace, behind SWG_TUNABLE and SWG_CONSTANT.
#pragma once

#include <stdint.h>

#define SWG_QUOTE(...) #__VA_ARGS__
#define SWG_TEXT_OF(macro) SWG_QUOTE(macro)

namespace swg {

// `text` is a macro's expansion: its own name if it is not defined, and otherwise a decimal number.
constexpr uint64_t setting(const char *text, uint64_t usual) {
    if (text[0] == 'S')
        return usual;
    uint64_t value = 0;
    for (; *text != '\0'; text++) {
        if (*text < '0' || *text > '9')
            return ~uint64_t{0};
        value = 10 * value + static_cast<uint64_t>(*text - '0');
    }
    return value;
}

constexpr bool is_between(uint64_t value, uint64_t lowest, uint64_t highest) {
    return lowest <= value && value <= highest;
}

} // namespace swg
