#pragma once

#include <vector>

#include "kit.h"

namespace patient {

/// Places attribute 0, a `vec2`, at a tenth of its size, moved by `uniform vec3 offset` at location 0.
extern const char* const kMeshVertex;

/// A square of `cells` by `cells` quads, row by row.
struct Grid {
    explicit Grid(int cells);

    std::vector<float> positions;
    std::vector<GLushort> indices;

    /// Binds new buffers with its data, and points attribute 0 at them.
    void upload() const;
    void draw() const;
};

/// Left bound.
GLuint buffer(GLenum target, GLsizeiptr size, const void* data = nullptr, const char* label = nullptr);

}  // namespace patient
