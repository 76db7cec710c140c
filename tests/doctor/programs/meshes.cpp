#include "meshes.h"

namespace patient {

const char* const kMeshVertex = R"(
layout(location = 0) in vec2 position;
layout(location = 0) uniform vec3 offset;
out vec2 uv;
void main() {
    uv = position;
    gl_Position = vec4(vec3(position * 0.1, 0.0) + offset, 1.0);
})";

Grid::Grid(int cells) {
    const int side = cells + 1;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            positions.insert(positions.end(), {float(x) / float(cells), float(y) / float(cells)});
            if (x == cells || y == cells) continue;
            for (const int step : {0, 1, side, side, 1, side + 1}) indices.push_back(GLushort(y * side + x + step));
        }
    }
}

void Grid::upload() const {
    buffer(GL_ARRAY_BUFFER, GLsizeiptr(positions.size() * sizeof(float)), positions.data(), "positions");
    buffer(GL_ELEMENT_ARRAY_BUFFER, GLsizeiptr(indices.size() * sizeof(GLushort)), indices.data(), "indices");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
}

void Grid::draw() const {
    glDrawElements(GL_TRIANGLES, GLsizei(indices.size()), GL_UNSIGNED_SHORT, nullptr);
}

GLuint buffer(GLenum target, GLsizeiptr size, const void* data, const char* label) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(target, name);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    if (label) glObjectLabel(GL_BUFFER, name, -1, label);
    return name;
}

}  // namespace patient
