#include "runtime/compile/elf_image.h"

#include <elf.h>
#include <string.h>

struct image {
    const char *bytes;
    size_t size;
    Elf64_Ehdr header;
};

static const char *span(const struct image *image, uint64_t offset, size_t bytes) {
    return offset <= image->size && bytes <= image->size - offset ? image->bytes + offset : NULL;
}

static bool read_at(const struct image *image, uint64_t offset, void *value, size_t bytes) {
    const char *found = span(image, offset, bytes);
    return found != NULL && memcpy(value, found, bytes) != NULL;
}

static bool read_section(const struct image *image, size_t index, Elf64_Shdr *section) {
    return index < image->header.e_shnum &&
           read_at(image, image->header.e_shoff + index * image->header.e_shentsize, section, sizeof *section);
}

static bool find_symbol(const struct image *image, const Elf64_Shdr *table, const char *name, Elf64_Sym *symbol) {
    Elf64_Shdr names;
    if (!read_section(image, table->sh_link, &names))
        return false;
    for (uint64_t at = 0; at < table->sh_size && read_at(image, table->sh_offset + at, symbol, sizeof *symbol);
         at += sizeof *symbol) {
        const char *candidate = span(image, names.sh_offset + symbol->st_name, strlen(name) + 1);
        if (candidate != NULL && memcmp(candidate, name, strlen(name) + 1) == 0)
            return true;
    }
    return false;
}

bool swg_elf_read_symbol(const void *image, size_t image_bytes, const char *name, void *value, size_t value_bytes) {
    struct image elf = {.bytes = image, .size = image_bytes};
    if (!read_at(&elf, 0, &elf.header, sizeof elf.header))
        return false;
    Elf64_Shdr section;
    Elf64_Sym symbol;
    for (size_t i = 0; read_section(&elf, i, &section); i++)
        if ((section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) &&
            find_symbol(&elf, &section, name, &symbol))
            return symbol.st_size == value_bytes && read_section(&elf, symbol.st_shndx, &section) &&
                   read_at(&elf, section.sh_offset + symbol.st_value - section.sh_addr, value, value_bytes);
    return false;
}

void swg_elf_visit_code(void *image, size_t image_bytes, void (*visit)(void *code, size_t bytes)) {
    struct image elf = {.bytes = image, .size = image_bytes};
    if (!read_at(&elf, 0, &elf.header, sizeof elf.header))
        return;
    Elf64_Shdr section;
    for (size_t i = 0; read_section(&elf, i, &section); i++)
        if (section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_EXECINSTR) != 0 &&
            span(&elf, section.sh_offset, section.sh_size) != NULL)
            visit((char *)image + section.sh_offset, section.sh_size);
}
