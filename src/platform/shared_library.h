#pragma once

#include <string>

#include "kachel/base/result.h"

namespace kachel {

/// A library loaded at run time. It is never unloaded: drivers leave threads and exit handlers behind.
class SharedLibrary {
public:
    static Result<SharedLibrary> open(const std::string& name);

    /// Sets `function`, and returns whether the library has it.
    template <class Function>
    bool find(const char* name, Function& function) const {
        function = reinterpret_cast<Function>(address_of(name));
        return function != nullptr;
    }

private:
    explicit SharedLibrary(void* handle) : handle_(handle) {}
    void* address_of(const char* name) const;

    void* handle_;
};

}  // namespace kachel
