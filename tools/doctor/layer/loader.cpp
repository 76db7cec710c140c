#include "layer/loader.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <vector>

#include <dlfcn.h>
#include <link.h>

// The linker defines these around each module.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start, _end;  // NOLINT(bugprone-reserved-identifier)

namespace kachel::doctor::layer {
namespace {

/// The program's own has an empty path.
std::vector<Module> loaded_modules() {
    std::vector<Module> modules;
    const auto add = [](dl_phdr_info* info, size_t, void* list) {
        Module module{UINT64_MAX, 0, info->dlpi_addr, info->dlpi_name};
        for (const auto* segment = info->dlpi_phdr; segment != info->dlpi_phdr + info->dlpi_phnum; ++segment) {
            if (segment->p_type != PT_LOAD) continue;
            module.begin = std::min<uint64_t>(module.begin, module.load_bias + segment->p_vaddr);
            module.end = std::max<uint64_t>(module.end, module.load_bias + segment->p_vaddr + segment->p_memsz);
        }
        static_cast<std::vector<Module>*>(list)->push_back(std::move(module));
        return 0;
    };
    dl_iterate_phdr(add, &modules);
    return modules;
}

std::optional<Module> loaded_module_at(uint64_t address) {
    for (Module& module : loaded_modules()) {
        if (address >= module.begin && address < module.end) return std::move(module);
    }
    return std::nullopt;
}

void* open_library(const std::optional<Module>& module) {
    return module && !module->path.empty() ? dlopen(module->path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

void* symbol_in(const std::optional<Module>& module, const char* name) {
    void* library = open_library(module);
    if (!library) return nullptr;
    void* address = real_dlsym()(library, name);
    dlclose(library);
    return is_in_layer(address) ? nullptr : address;
}

}  // namespace

Dlsym real_dlsym() {
    static std::atomic<void*> found;
    // The version is that of the C library's first release for the processor, or of the one that took in libdl.
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27", "GLIBC_2.4", "GLIBC_2.0"}) {
        if (found.load()) break;
        found.store(dlvsym(RTLD_NEXT, "dlsym", version));
    }
    return reinterpret_cast<Dlsym>(found.load());
}

bool is_in_layer(const void* address) {
    return uintptr_t(address) >= uintptr_t(&__ehdr_start) && uintptr_t(address) < uintptr_t(&_end);
}

void* symbol_beside(const void* address, const char* name) {
    return symbol_in(loaded_module_at(uintptr_t(address)), name);
}

void* symbol_seen_from(const void* site, const char* name) {
    void* address = real_dlsym()(RTLD_NEXT, name);
    if (!address) address = symbol_beside(site, name);
    dlerror();
    return address;
}

void* symbol_anywhere(const char* name) {
    for (const Module& module : loaded_modules()) {
        if (void* address = symbol_in(module, name)) return address;
    }
    return nullptr;
}

void keep_loaded(const void* address) {
    open_library(loaded_module_at(uintptr_t(address)));
}

std::optional<Module> module_at(uint64_t address) {
    std::optional<Module> module = loaded_module_at(address);
    char path[PATH_MAX];
    if (module && realpath(module->path.empty() ? "/proc/self/exe" : module->path.c_str(), path)) module->path = path;
    return module;
}

}  // namespace kachel::doctor::layer
