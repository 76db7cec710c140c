#include "state/shader_memory.h"

#include <algorithm>
#include <cstddef>

namespace kachel::doctor {
namespace {

using glsl::Outline;
using glsl::Token;
using glsl::Tokens;

constexpr int kBindings = 32;
/// Subscripts are followed no further, which keeps the time linear.
constexpr std::ptrdiff_t kMaxAccessTokens = 256;

/// A name by which code reaches a block or an image.
struct Resource {
    uint32_t bit;
    bool is_image;
    Tokens declaration;
};
using Resources = std::unordered_map<std::string_view, Resource>;

/// 0 if the binding cannot be told.
uint32_t binding_bit(Tokens declaration, const glsl::Values& constants) {
    const Token* const word = std::find(declaration.begin(), declaration.end(), "binding");
    if (word == declaration.last) return 1;
    const Token* const first = std::min(word + 2, declaration.last);
    const Token* last = first;
    while (last < declaration.last && *last != "," && *last != ")") last = declaration.skip(last);
    const glsl::Value binding = glsl::evaluate({first, last}, constants);
    return binding.is_known() && binding.parts[0] >= 0 && binding.parts[0] < kBindings ? 1U << int(binding.parts[0])
                                                                                       : 0;
}

Resources find_resources(const Outline& shader) {
    Resources resources;
    for (const Outline::Declaration& declaration : shader.declarations()) {
        const bool is_image = declaration.is_qualified("uniform") && declaration.type.find("image") <= 1;
        if ((!is_image && !declaration.is_qualified("buffer")) || declaration.tokens.last[-1] == "]") continue;
        const Resource resource{binding_bit(declaration.tokens, shader.constants()), is_image, declaration.tokens};
        if (!declaration.name.empty()) {
            resources.emplace(declaration.name, resource);
            continue;
        }
        const Tokens members = declaration.members;
        std::string_view name;
        for (const Token* at = members.first; at < members.last; at = members.skip(at)) {
            if (at->is_name()) name = at->text;
            if (*at == ";" || *at == ",") resources.emplace(name, resource);
        }
    }
    return resources;
}

/// A name that is also a variable's or a parameter's may not be the resource's.
void drop_shadowed(Tokens tokens, Resources& resources) {
    for (const Token* at = tokens.first + 1; at < tokens.last; ++at) {
        if (!at[-1].is_name() || at[-1] == "return" || at[-1] == "else") continue;
        const auto found = resources.find(at->text);
        if (found == resources.end()) continue;
        if (at < found->second.declaration.first || at >= found->second.declaration.last) resources.erase(found);
    }
}

bool is_step(const Token& token) {
    return token == "++" || token == "--";
}

/// `name` lies in a function, so there are tokens before and after it.
void add_access(const Token* name, const Token* end, const Resource& resource, ShaderFacts& facts) {
    const std::string_view function = name[-1] == "(" ? name[-2].text : "";
    if (resource.is_image) {
        if (function == "imageLoad") facts.images.read |= resource.bit;
        if (function == "imageStore" || function.substr(0, 11) == "imageAtomic") facts.images.written |= resource.bit;
        return;
    }
    const Tokens rest{name + 1, name + std::min(end - name, kMaxAccessTokens)};
    const Token* next = rest.first;
    while (next < rest.last && (*next == "[" || *next == ".")) next = *next == "." ? next + 2 : rest.skip(next);
    if (next >= rest.last || *next == "(") return;  // As in `.length()`.

    // Atomic operations commute, so they do not count as reads.
    const bool is_atomic = function.substr(0, 6) == "atomic";
    if (is_atomic || next->is_assignment() || is_step(*next) || is_step(name[-1])) {
        facts.storage_blocks.written |= resource.bit;
    }
    if (!is_atomic && *next != "=") facts.storage_blocks.read |= resource.bit;
}

}  // namespace

void find_memory_access(Tokens tokens, const Outline& shader, ShaderFacts& facts) {
    Resources resources = find_resources(shader);
    if (resources.empty()) return;
    drop_shadowed(tokens, resources);
    for (const Outline::Reached& code : shader.reached()) {
        for (const Token* at = code.tokens.first; code.is_certain && at < code.tokens.last; ++at) {
            const auto found = resources.find(at->text);
            if (found != resources.end() && at->is_certain && at[-1] != ".") {
                add_access(at, code.tokens.last, found->second, facts);
            }
        }
    }
}

}  // namespace kachel::doctor
