#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kachel::doctor {

/// Where the functions that an ELF file names begin and end. There are none if it cannot be read.
class FunctionRanges {
public:
    explicit FunctionRanges(const std::string& path);

    bool contains(uint64_t address) const;

private:
    struct Range {
        uint64_t begin, size;
    };

    std::vector<Range> ranges_;
};

}  // namespace kachel::doctor
