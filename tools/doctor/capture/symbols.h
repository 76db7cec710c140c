#pragma once

#include <vector>

#include "kachel/tile/finding.h"
#include "stream/record.h"

namespace kachel::doctor {

/// The programs and libraries that one process made its calls from.
class Symbols {
public:
    struct Lookup {
        uint64_t site;
        uint64_t ordinal;  ///< Of the call, since libraries come and go.
        CallSite* into;
    };

    /// `ordinal` is that of the next call.
    void add(const Record& module_note, uint64_t ordinal);
    /// Fills in the module, the caller, the file and the line, as far as they can be found.
    void resolve(const std::vector<Lookup>& lookups) const;

private:
    struct Module {
        uint64_t begin, end, load_bias;
        std::string path;
        uint64_t since;
    };

    std::vector<Module> modules_;
};

}  // namespace kachel::doctor
