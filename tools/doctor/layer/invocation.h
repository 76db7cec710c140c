#pragma once

#include "stream/record.h"

namespace kachel::doctor::layer {

/// One of the program's calls, on its way through a wrapper.
struct Invocation {
    Call call;
    uint8_t route;
    const void* site;
    uint64_t* words = nullptr;  ///< The arguments, and then any result, which `end` may replace.
    uint8_t word_count = 0;
    bool is_outermost = false;
    bool is_recorded = false;
    void* function = nullptr;  ///< The driver's.

    int32_t i32(int index) const { return int32_t(words[index]); }
    uint32_t u32(int index) const { return uint32_t(words[index]); }
    template <class T = void>
    T* pointer(int index) const {
        return reinterpret_cast<T*>(uintptr_t(words[index]));  // NOLINT(performance-no-int-to-ptr)
    }
    uint64_t& result() const { return words[word_count - 1]; }
};

/// Before and after the driver's function, which `begin` finds. It leaves it null if there is none.
void begin(Invocation& invocation);
void end(Invocation& invocation);

}  // namespace kachel::doctor::layer
