#pragma once

#include <cstdint>
#include <initializer_list>

#include "kachel/base/assert.h"

namespace kachel {

/// A set of scopes. A camera draws the nodes with which it shares one.
class ScopeMask {
public:
    static constexpr int kScopes = 32;

    static constexpr ScopeMask all() { return ScopeMask(~uint32_t{0}); }
    static constexpr ScopeMask none() { return ScopeMask(0); }
    static constexpr ScopeMask of(std::initializer_list<int> scopes) {
        uint32_t bits = 0;
        for (const int scope : scopes) {
            KACHEL_ASSERT(scope >= 0 && scope < kScopes, "scopes are numbered from 0 to 31");
            bits |= uint32_t{1} << scope;
        }
        return ScopeMask(bits);
    }

    constexpr bool any() const { return bits_ != 0; }
    friend constexpr ScopeMask operator&(ScopeMask a, ScopeMask b) { return ScopeMask(a.bits_ & b.bits_); }
    friend constexpr ScopeMask operator|(ScopeMask a, ScopeMask b) { return ScopeMask(a.bits_ | b.bits_); }
    friend constexpr bool operator==(ScopeMask a, ScopeMask b) { return a.bits_ == b.bits_; }
    friend constexpr bool operator!=(ScopeMask a, ScopeMask b) { return a.bits_ != b.bits_; }

private:
    constexpr explicit ScopeMask(uint32_t bits) : bits_(bits) {}

    uint32_t bits_;
};

}  // namespace kachel
