// The floor under every engine: OpenGL ES by hand, with no scene graph, no culling, an order sorted once and Lambert
// shading. C loads no file, and so measures the driver's share. There is no A.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <tuple>

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include "meter.h"
#include "workloads.h"
#include "x11_window.h"

namespace {

using namespace peers;
using Matrix = std::array<float, 16>;

constexpr const char* kVertexShader = R"(
    uniform mat4 view_projection;
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    #ifdef INSTANCED
    layout(location = 3) in mat4 world;
    layout(location = 7) in vec3 color;
    #else
    uniform mat4 world;
    uniform vec3 color;
    #endif
    out vec3 v_normal, v_color;
    out vec2 v_uv;
    void main() {
        v_normal = mat3(world) * normal;
        v_color = color;
        v_uv = uv;
        gl_Position = view_projection * (world * vec4(position, 1));
    })";

constexpr const char* kFragmentShader = R"(
    precision mediump float;
    uniform sampler2D image;
    in vec3 v_normal, v_color;
    in highp vec2 v_uv;
    out vec4 pixel;
    void main() {
        pixel = vec4(v_color * max(dot(normalize(v_normal), vec3(0.4, 0.6, 0.7)), 0.0), 1);
        #ifdef TEXTURED
        pixel *= texture(image, v_uv);
        #endif
    })";

struct Instance {
    Matrix world;
    Float3 color;
};

Matrix translation(Float3 p) {
    return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, p.x, p.y, p.z, 1};
}

/// B's camera looks along -Z.
Matrix view_projection(const Workload& workload, int frame) {
    const Float3 eye = workload.eye(frame);
    const float zoom = 1 / std::tan(kFieldOfViewDegrees * 3.14159265F / 360);
    const float depth = workload.z_near - workload.z_far;
    const float a = (workload.z_far + workload.z_near) / depth, b = 2 * workload.z_far * workload.z_near / depth;
    return {zoom, 0, 0, 0, 0, zoom, 0, 0, 0, 0, a, -1, -zoom * eye.x, -zoom * eye.y, b - a * eye.z, eye.z};
}

GLuint make_program(const std::string& defines) {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const char* parts[] = {"#version 300 es\n", defines.c_str(),
                               stage == GL_VERTEX_SHADER ? kVertexShader : kFragmentShader};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 3, parts, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

template <class T>
GLuint make_buffer(GLenum target, const std::vector<T>& values) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, GLsizeiptr(values.size() * sizeof(T)), values.data(), GL_STATIC_DRAW);
    return buffer;
}

void add_attribute(GLuint location, int floats, size_t stride = 0, size_t offset = 0) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, GLsizei(stride), reinterpret_cast<void*>(offset));
    glVertexAttribDivisor(location, stride == 0 ? 0 : 1);
}

GLuint make_vertex_array(const Mesh& mesh) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
    make_buffer(GL_ARRAY_BUFFER, mesh.positions);
    add_attribute(0, 3);
    make_buffer(GL_ARRAY_BUFFER, mesh.normals);
    add_attribute(1, 3);
    if (!mesh.uvs.empty()) {
        make_buffer(GL_ARRAY_BUFFER, mesh.uvs);
        add_attribute(2, 2);
    }
    return array;
}

GLuint make_texture(const Material& material) {
    GLuint texture = 0;
    if (material.texture.empty()) return texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kTextureSize, kTextureSize, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 material.texture.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

class Crowd {
public:
    explicit Crowd(const Workload& workload)
        : workload_(workload), instanced_(workload.variant == "inst"), textured_(workload.variant == "varied") {
        const GLuint program = make_program(instanced_ ? "#define INSTANCED\n" : textured_ ? "#define TEXTURED\n" : "");
        glUseProgram(program);
        view_projection_ = glGetUniformLocation(program, "view_projection");
        world_ = glGetUniformLocation(program, "world");
        color_ = glGetUniformLocation(program, "color");
        for (const Mesh& mesh : workload.meshes) arrays_.push_back(make_vertex_array(mesh));
        for (const Material& material : workload.materials) textures_.push_back(make_texture(material));
        sort();
        if (instanced_) attach_instances();
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
    }

    void draw(int frame) {
        if (workload_.motion == "all") {
            for (size_t i = 0; i < order_.size(); ++i)
                instances_[i].world = translation(workload_.position(order_[i], frame));
            if (instanced_)
                glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(instances_.size() * sizeof(Instance)), instances_.data(),
                             GL_DYNAMIC_DRAW);
        }
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniformMatrix4fv(view_projection_, 1, GL_FALSE, view_projection(workload_, frame).data());
        instanced_ ? draw_by_mesh() : draw_by_object();
    }

private:
    /// What costs most to change comes first.
    void sort() {
        const auto key = [&](int index) {
            const Object& object = workload_.objects[index];
            return textured_ ? std::tie(object.material, object.mesh) : std::tie(object.mesh, object.material);
        };
        order_.resize(workload_.objects.size());
        std::iota(order_.begin(), order_.end(), 0);
        std::sort(order_.begin(), order_.end(), [&](int a, int b) { return key(a) < key(b); });
        for (const int index : order_) {
            const Float3 color = workload_.materials[workload_.objects[index].material].color;
            instances_.push_back({translation(workload_.position(index, 0)), color});
        }
    }

    void attach_instances() {
        counts_.resize(arrays_.size());
        for (const Object& object : workload_.objects) ++counts_[object.mesh];
        make_buffer(GL_ARRAY_BUFFER, instances_);
        size_t offset = 0;
        for (size_t mesh = 0; mesh < arrays_.size(); offset += counts_[mesh++] * sizeof(Instance)) {
            glBindVertexArray(arrays_[mesh]);
            for (GLuint column = 0; column < 4; ++column)
                add_attribute(3 + column, 4, sizeof(Instance), offset + 16 * column);
            add_attribute(7, 3, sizeof(Instance), offset + offsetof(Instance, color));
        }
    }

    GLsizei index_count(size_t mesh) const { return GLsizei(workload_.meshes[mesh].indices.size()); }

    void draw_by_mesh() const {
        for (size_t mesh = 0; mesh < arrays_.size(); ++mesh) {
            glBindVertexArray(arrays_[mesh]);
            glDrawElementsInstanced(GL_TRIANGLES, index_count(mesh), GL_UNSIGNED_SHORT, nullptr, counts_[mesh]);
        }
    }

    void draw_by_object() const {
        Object last{-1, -1, false};
        for (size_t i = 0; i < order_.size(); ++i) {
            const Object& object = workload_.objects[order_[i]];
            if (object.mesh != last.mesh) glBindVertexArray(arrays_[object.mesh]);
            if (object.material != last.material) {
                glUniform3fv(color_, 1, &instances_[i].color.x);
                if (textured_) glBindTexture(GL_TEXTURE_2D, textures_[object.material]);
            }
            glUniformMatrix4fv(world_, 1, GL_FALSE, instances_[i].world.data());
            glDrawElements(GL_TRIANGLES, index_count(object.mesh), GL_UNSIGNED_SHORT, nullptr);
            last = object;
        }
    }

    const Workload& workload_;
    bool instanced_;
    bool textured_;
    GLint view_projection_, world_, color_;
    std::vector<GLuint> arrays_, textures_;
    std::vector<int> order_, counts_;
    std::vector<Instance> instances_;
};

}  // namespace

int main(int argc, char** argv) {
    std::optional<Workload> workload = parse_workload(argc, argv);
    if (!workload || workload->scene == 'A') return 2;
    if (workload->scene == 'C') {
        workload->meshes = {{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Float3>(3, {0, 0, 1}), {}, {0, 1, 2}, {}}};
        workload->materials = {{{1, 1, 1}, 1, 0, {}}};
        workload->objects = {{0, 0, false}};
    }

    const X11Window window = open_window(workload->width, workload->height);
    EGLDisplay display = eglGetDisplay(static_cast<EGLNativeDisplayType>(window.display));
    eglInitialize(display, nullptr, nullptr);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreateWindowSurface(display, config, window.id, nullptr);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, version)))
        return 3;
    eglSwapInterval(display, 0);

    Crowd crowd(*workload);
    FrameMeter meter;
    int frame = 0;
    do {
        crowd.draw(frame++);
        eglSwapBuffers(display, surface);
    } while (workload->scene != 'C' && !meter.finished());
    if (workload->scene == 'C') report_first_frame();
    return glGetError() == GL_NO_ERROR ? 0 : 1;
}
