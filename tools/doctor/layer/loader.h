#pragma once

#include <cstdint>
#include <optional>
#include <string>

/// Questions to the dynamic loader. No symbol that they find is the layer's own.
namespace kachel::doctor::layer {

using Dlsym = void* (*)(void*, const char*);
/// The C library's. It is safe before any constructor has run.
Dlsym real_dlsym();

bool is_in_layer(const void* address);

/// In the library that holds `address`, or those that it needs.
void* symbol_beside(const void* address, const char* name);
/// Where the loader would look for the code at `site`.
void* symbol_seen_from(const void* site, const char* name);
void* symbol_anywhere(const char* name);

/// Makes `dlclose` leave the library that holds `address` in place.
void keep_loaded(const void* address);

struct Module {
    uint64_t begin, end, load_bias;
    std::string path;
};
std::optional<Module> module_at(uint64_t address);

}  // namespace kachel::doctor::layer
