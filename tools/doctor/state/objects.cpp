#include "state/objects.h"

#include <algorithm>

#include <fmt/core.h>

namespace kachel::doctor {

std::string_view name_of(Object::Kind kind) {
    constexpr std::string_view kKinds[] = {"texture", "renderbuffer", "surface",     "buffer",
                                           "sampler", "shader",       "program",     "pipeline",
                                           "fence",   "query",        "framebuffer", "vertex array"};
    return kKinds[int(kind)];
}

std::string describe(const Object& object) {
    if (object.kind == Object::Kind::Surface) return object.label;
    std::string text(name_of(object.kind));
    if (object.name != 0) text += fmt::format(" {}", object.name);
    return object.label.empty() ? text : fmt::format("{} '{}'", text, object.label);
}

const Contents& Storage::contents(int level, int layer, int plane) const {
    if (level == 0 && layer == 0) return first_contents_[plane];
    const auto found = contents_.find({level, layer, plane});
    return found == contents_.end() ? other_contents_[plane] : found->second;
}

void Storage::set_contents(int level, int layer, int plane, const Contents& contents) {
    (level == 0 && layer == 0 ? first_contents_[plane] : contents_[{level, layer, plane}]) = contents;
}

void Storage::set_all_contents(const Contents& contents) {
    contents_.clear();
    first_contents_ = other_contents_ = {contents, contents};
}

const Contents* Storage::invalidation() const {
    const Contents* found = nullptr;
    // Sampling reads depth rather than stencil.
    for (size_t level = 0; level < levels.size(); ++level) {
        for (int layer = 0; layer < levels[level].layers; ++layer) {
            found = &contents(int(level), layer, 0);
            if (found->state != Contents::State::Invalidated) return nullptr;
        }
    }
    return found;
}

uint64_t Storage::bytes() const {
    uint64_t sum = 0;
    for (const Level& level : levels) sum += format ? format->bytes_of(level.size) * level.layers * samples : 0;
    return sum;
}

int VertexArray::Attribute::bytes() const {
    switch (type) {
        case GL_BYTE:
        case GL_UNSIGNED_BYTE: return components;
        case GL_SHORT:
        case GL_UNSIGNED_SHORT:
        case GL_HALF_FLOAT:
        case GL_HALF_FLOAT_OES: return 2 * components;
        case GL_INT_2_10_10_10_REV:
        case GL_UNSIGNED_INT_2_10_10_10_REV: return 4;
        default: return 4 * components;
    }
}

VertexArray::VertexArray() {
    for (int index = 0; index < kAttributes; ++index) attributes[index].binding = index;
}

}  // namespace kachel::doctor
