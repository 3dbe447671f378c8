// Loads a program.
#ifndef SOC_IMAGE_H
#define SOC_IMAGE_H

#include <cstdint>
#include <string>
#include <vector>

// The first `words` words of memory with an RV32 ELF file's segments in place, and zero elsewhere.
// Throws std::runtime_error.
std::vector<uint32_t> load_image(const std::string &path, size_t words);

#endif
