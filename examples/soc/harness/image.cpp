#include "image.h"

#include <cstring>
#include <elf.h>
#include <fstream>
#include <stdexcept>

std::vector<uint32_t> load_image(const std::string &path, size_t words)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error(path + ": " + std::strerror(errno));
    const auto read_at = [&](uint64_t offset, void *into, size_t size) {
        file.seekg(static_cast<std::streamoff>(offset));
        if (!file.read(static_cast<char *>(into), static_cast<std::streamsize>(size)))
            throw std::runtime_error(path + ": cut short");
    };

    Elf32_Ehdr header;
    read_at(0, &header, sizeof header);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_machine != EM_RISCV)
        throw std::runtime_error(path + ": not an ELF file for RV32");

    std::vector<uint32_t> image(words);
    for (unsigned i = 0; i < header.e_phnum; i++) {
        Elf32_Phdr segment;
        read_at(header.e_phoff + uint64_t{i} * header.e_phentsize, &segment, sizeof segment);
        if (segment.p_type != PT_LOAD)
            continue;
        if (uint64_t{segment.p_paddr} + segment.p_filesz > words * sizeof image[0])
            throw std::runtime_error(path + ": does not fit in the RAM");
        char *place = reinterpret_cast<char *>(image.data()) + segment.p_paddr;
        read_at(segment.p_offset, place, segment.p_filesz);
    }
    return image;
}
