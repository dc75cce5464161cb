#ifndef SWINGLE_RUNTIME_BACKEND_CPU_COMPILER_H
#define SWINGLE_RUNTIME_BACKEND_CPU_COMPILER_H

#include "runtime/compile/binary.h"

extern const struct swg_compiler swg_cpu_compiler;

#endif
