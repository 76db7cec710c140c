#include "capture/function_ranges.h"

#include <algorithm>
#include <fstream>

#include <link.h>

namespace kachel::doctor {
namespace {

/// Stops at the end of the file.
template <class T>
std::vector<T> read_array(std::ifstream& file, uint64_t offset, uint64_t count) {
    std::vector<T> array;
    file.seekg(std::streamoff(offset));
    for (T element{}; array.size() < count && file.read(reinterpret_cast<char*>(&element), sizeof element);) {
        array.push_back(element);
    }
    return array;
}

}  // namespace

FunctionRanges::FunctionRanges(const std::string& path) {
    using Symbol = ElfW(Sym);
    std::ifstream file(path, std::ios::binary);
    const auto header = read_array<ElfW(Ehdr)>(file, 0, 1);
    if (header.empty()) return;
    for (const auto& section : read_array<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum)) {
        if (section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) continue;
        for (const Symbol& symbol : read_array<Symbol>(file, section.sh_offset, section.sh_size / sizeof(Symbol))) {
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) ranges_.push_back({symbol.st_value, symbol.st_size});
        }
    }
}

bool FunctionRanges::contains(uint64_t address) const {
    return std::any_of(ranges_.begin(), ranges_.end(),
                       [address](const Range& range) { return address - range.begin < range.size; });
}

}  // namespace kachel::doctor
