/* Looks into a cubin or a shared object without loading it, and so without a GPU. */
#ifndef SWINGLE_RUNTIME_COMPILE_ELF_IMAGE_H
#define SWINGLE_RUNTIME_COMPILE_ELF_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

/* False unless the 64-bit image has a symbol of that name and size. */
bool swg_elf_read_symbol(const void *image, size_t image_bytes, const char *name, void *value, size_t value_bytes);

/* Calls `visit` for each section of machine code. */
void swg_elf_visit_code(void *image, size_t image_bytes, void (*visit)(void *code, size_t bytes));

#endif
