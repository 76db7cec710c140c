#include "state/step.h"

namespace kachel::doctor {
namespace {

constexpr size_t kMaxLabelBytes = 256;
/// More than any driver allows, but the marker extension has no limit and no error.
constexpr size_t kMaxGroups = 256;

std::string label_in(const Record& call) {
    return std::string(call.text().substr(0, kMaxLabelBytes));
}

Object* object_named(ContextState& gl, GLenum kind, GLuint name) {
    switch (kind) {
        case GL_TEXTURE: return find_in(gl.shared->textures, name);
        case GL_RENDERBUFFER: return find_in(gl.shared->renderbuffers, name);
        case GL_FRAMEBUFFER: return find_in(gl.framebuffers, name);
        case GL_SAMPLER: return find_in(gl.shared->samplers, name);
        case GL_BUFFER:
        case GL_BUFFER_OBJECT_EXT: return find_in(gl.shared->buffers, name);
        case GL_SHADER:
        case GL_SHADER_OBJECT_EXT: return find_in(gl.shared->shaders, name);
        case GL_PROGRAM:
        case GL_PROGRAM_OBJECT_EXT: return find_in(gl.shared->programs, name);
        case GL_VERTEX_ARRAY:
        case GL_VERTEX_ARRAY_OBJECT_EXT: return find_in(gl.vertex_arrays, name);
        case GL_QUERY:
        case GL_QUERY_OBJECT_EXT: return find_in(gl.queries, name);
        default: return nullptr;
    }
}

void label(Step& step) {
    Object* object = object_named(step.gl, step.call.u32(0), step.call.u32(1));
    if (!object) return;
    object->label = label_in(step.call);
    if (object->kind == Object::Kind::Texture || object->kind == Object::Kind::Renderbuffer)
        static_cast<Storage*>(object)->description.reset();
    step.process.outdate_targets();
}

}  // namespace

void track_labels(Handlers& handlers) {
    handlers.on({Call::glObjectLabel, Call::glLabelObjectEXT}, label);
    handlers.on({Call::glPushDebugGroup, Call::glPushGroupMarkerEXT}, [](Step& step) {
        if (step.gl.debug_groups.size() == kMaxGroups) step.gl.debug_groups.clear();
        step.gl.debug_groups.push_back(label_in(step.call));
    });
    handlers.on({Call::glPopDebugGroup, Call::glPopGroupMarkerEXT}, [](Step& step) {
        if (!step.gl.debug_groups.empty()) step.gl.debug_groups.pop_back();
    });
}

}  // namespace kachel::doctor
