#include "kit.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace patient {
namespace {

std::map<std::string, void (*)(Kit&)>& patients() {
    static std::map<std::string, void (*)(Kit&)> all;
    return all;
}

GLuint shader(GLenum stage, const char* source) {
    const char* parts[] = {"#version 310 es\nprecision highp float;\n", source};
    const GLuint name = glCreateShader(stage);
    glShaderSource(name, 2, parts, nullptr);
    glCompileShader(name);
    GLint compiled = 0;
    glGetShaderiv(name, GL_COMPILE_STATUS, &compiled);
    char log[1024] = "";
    if (!compiled) glGetShaderInfoLog(name, sizeof log, nullptr, log);
    require(compiled, log);
    return name;
}

Kit start() {
    Kit kit;
    kit.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(kit.display, nullptr, nullptr), "no EGL display");
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    EGLint count = 0;
    require(eglChooseConfig(kit.display, wanted, &kit.config, 1, &count) && count == 1, "no EGL config");
    const EGLint size[] = {EGL_WIDTH, kWidth, EGL_HEIGHT, kHeight, EGL_NONE};
    kit.surface = eglCreatePbufferSurface(kit.display, kit.config, size);
    kit.context = kit.another_context(EGL_NO_CONTEXT);
    require(eglMakeCurrent(kit.display, kit.surface, kit.surface, kit.context), "no current context");
    return kit;
}

}  // namespace

const char* const kFullscreenVertex = R"(
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
})";

const char* const kTriangleVertex = R"(
layout(location = 0) uniform vec3 offset;
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(vec3(uv - 0.5, 0.0) + offset, 1.0);
})";

const char* const kPointsVertex = R"(
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 coordinate;
out vec2 uv;
void main() {
    uv = coordinate;
    gl_Position = vec4(position, 0.0, 1.0);
})";

const char* const kColorFragment = R"(
in vec2 uv;
out vec4 color;
void main() { color = vec4(uv, 0.5, 1.0); })";

const char* const kCopyFragment = R"(
uniform highp sampler2D source;
in vec2 uv;
out vec4 color;
void main() { color = texture(source, uv); })";

const char* const kBlurFragment = R"(
uniform highp sampler2D source;
in vec2 uv;
out vec4 color;
void main() { color = 0.5 * (texture(source, uv) + texture(source, uv + 0.02)); })";

void require(bool holds, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", what);
    std::exit(9);
}

bool register_patient(const char* name, void (*run)(Kit&)) {
    return patients().emplace(name, run).second;
}

void Kit::run(const std::function<void(int)>& draw) const {
    for (int frame = 0; frame < frames; ++frame) {
        draw(frame);
        eglSwapBuffers(display, surface);
    }
}

EGLContext Kit::another_context(EGLContext shared) const {
    for (const EGLint major : {3, 2}) {  // MESA_GLES_VERSION_OVERRIDE can take the first away.
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, major, EGL_NONE};
        if (EGLContext made = eglCreateContext(display, config, shared, version)) return made;
    }
    return EGL_NO_CONTEXT;
}

GLuint texture(GLenum format, int width, int height, const char* label) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    const bool is_depth = format == GL_DEPTH_COMPONENT16 || format == GL_DEPTH_COMPONENT24 ||
                          format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH24_STENCIL8;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_depth ? GL_NEAREST : GL_LINEAR);
    if (is_depth) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (label) glObjectLabel(GL_TEXTURE, name, -1, label);
    return name;
}

GLuint renderbuffer(GLenum format, int width, int height, int samples) {
    GLuint name = 0;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    return name;
}

GLuint framebuffer(std::initializer_list<Attach> attachments, const char* label) {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    std::vector<GLenum> colors;
    for (const Attach& attach : attachments) {
        if (attach.is_renderbuffer) {
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attach.point, GL_RENDERBUFFER, attach.name);
        } else {
            glFramebufferTexture2D(GL_FRAMEBUFFER, attach.point, GL_TEXTURE_2D, attach.name, 0);
        }
        if (attach.point == GL_COLOR_ATTACHMENT0 + colors.size()) colors.push_back(attach.point);
    }
    if (colors.size() > 1) glDrawBuffers(GLsizei(colors.size()), colors.data());
    if (label) glObjectLabel(GL_FRAMEBUFFER, name, -1, label);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "an incomplete framebuffer");
    return name;
}

void invalidate(std::initializer_list<GLenum> attachments) {
    glInvalidateFramebuffer(GL_FRAMEBUFFER, GLsizei(attachments.size()), attachments.begin());
}

GLuint program(const char* vertex, const char* fragment) {
    const GLuint name = glCreateProgram();
    for (const GLuint stage : {shader(GL_VERTEX_SHADER, vertex), shader(GL_FRAGMENT_SHADER, fragment)}) {
        glAttachShader(name, stage);
        glDeleteShader(stage);
    }
    glLinkProgram(name);
    GLint linked = 0;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    require(linked, "a program does not link");
    return name;
}

void draw_with(GLuint program) {
    glUseProgram(program);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void read_a_pixel() {
    GLuint pixel = 0;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
}

void give_points(GLuint location, std::initializer_list<float> coordinates) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, GLsizeiptr(coordinates.size() * sizeof(float)), coordinates.begin(), GL_STATIC_DRAW);
    glVertexAttribPointer(location, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location);
}

}  // namespace patient

int main(int argc, char** argv) {
    const auto found = patient::patients().find(argc > 1 ? argv[1] : "");
    patient::require(found != patient::patients().end(), "usage: doctor-patients NAME [twin] [FRAMES]");
    patient::Kit kit = patient::start();
    for (const std::string& word : std::vector<std::string>(argv + 2, argv + argc)) {
        kit.twin |= word == "twin";
        if (word != "twin") kit.frames = std::stoi(word);
    }
    found->second(kit);
}
