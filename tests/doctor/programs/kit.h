#pragma once

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GLES3/gl32.h>
// Need the types of the headers above.
#include <functional>
#include <initializer_list>

#include <EGL/eglext.h>
#include <GLES2/gl2ext.h>

/// Small OpenGL ES programs for the doctor to examine: `doctor-patients NAME [twin] [FRAMES]`. Each makes one mistake,
/// and its twin differs as little as it can without making it.
namespace patient {

inline constexpr int kWidth = 256;
inline constexpr int kHeight = 128;

/// A current OpenGL ES 3 context on a pbuffer with RGBA8 and D24S8, which stands in for a window.
struct Kit {
    EGLDisplay display = EGL_NO_DISPLAY;
    EGLConfig config = nullptr;
    EGLSurface surface = EGL_NO_SURFACE;
    EGLContext context = EGL_NO_CONTEXT;
    bool twin = false;
    int frames = 4;

    /// Calls `draw` with each frame's number, and swaps after it.
    void run(const std::function<void(int)>& draw) const;
    EGLContext another_context(EGLContext shared) const;
};

bool register_patient(const char* name, void (*run)(Kit&));
#define PATIENT(name)                                                             \
    static void name(patient::Kit& kit);                                          \
    static const bool registered_##name = patient::register_patient(#name, name); \
    static void name([[maybe_unused]] patient::Kit& kit)

/// Ends the program with a message unless `holds`.
void require(bool holds, const char* what);

template <class Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// Immutable, filtered linearly unless it is depth, and left bound to the active unit.
GLuint texture(GLenum format, int width = kWidth, int height = kHeight, const char* label = nullptr);
GLuint renderbuffer(GLenum format, int width = kWidth, int height = kHeight, int samples = 0);

struct Attach {
    GLenum point;
    GLuint name;
    bool is_renderbuffer = false;
};
/// Left bound, with all of its colours as draw buffers.
GLuint framebuffer(std::initializer_list<Attach> attachments, const char* label = nullptr);
void invalidate(std::initializer_list<GLenum> attachments);

/// The sources are given `#version 310 es` and a precision.
GLuint program(const char* vertex, const char* fragment);
/// Three vertices, with no attributes, cover the viewport and set `uv`.
extern const char* const kFullscreenVertex;
/// Three vertices, with no attributes, make a small triangle that `uniform vec3 offset`, at location 0, moves.
extern const char* const kTriangleVertex;
/// Takes the position from location 0, and `uv` from location 1.
extern const char* const kPointsVertex;
extern const char* const kColorFragment;
/// Writes unit 0's texel at `uv` unchanged.
extern const char* const kCopyFragment;
/// Mixes two of unit 0's texels.
extern const char* const kBlurFragment;

void draw_with(GLuint program);
void read_a_pixel();
/// Gives an attribute two floats for each vertex, from a new buffer.
void give_points(GLuint location, std::initializer_list<float> coordinates);

}  // namespace patient
