#include "layer/payload.h"

#include "layer/contexts.h"
#include "layer/queries.h"
#include "layer/thread.h"

namespace kachel::doctor::layer {
namespace {

Bytes bytes(const void* data, int64_t size) {
    if (!data || size <= 0) return {};
    return {static_cast<const unsigned char*>(data), size_t(size)};
}

/// Every array that is recorded has elements of 4 bytes.
Bytes values(const Invocation& call, int argument, int64_t count) {
    return bytes(call.pointer(argument), 4 * count);
}

Bytes text(const char* characters, int32_t length) {
    return bytes(characters, characters && length < 0 ? int64_t(std::strlen(characters)) : length);
}

/// The two extensions that came before KHR_debug mark text that ends in a null by a length of 0.
Bytes marker(const char* characters, int32_t length) {
    return text(characters, length == 0 ? -1 : length);
}

Bytes joined(const Invocation& call, const GLint* lengths, std::string& storage) {
    const auto* strings = call.pointer<const char* const>(2);
    for (int32_t index = 0; strings && index < call.i32(1); ++index) {
        const Bytes part = text(strings[index], lengths ? lengths[index] : -1);
        storage.append(part.begin(), part.end());
    }
    return as_bytes(storage);
}

Bytes buffer_data(const Invocation& call, int size_argument) {
    const uint64_t size = call.words[size_argument];
    if (size > kSmallBufferBytes && call.u32(0) != GL_ELEMENT_ARRAY_BUFFER) return {};
    return bytes(call.pointer(size_argument + 1), int64_t(size));
}

Bytes stored(const std::array<GLint, 3>& numbers, std::string& storage) {
    storage.assign(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
    return as_bytes(storage);
}

Bytes imported_texture(GLenum target, std::string& storage) {
    if (target != GL_TEXTURE_2D || this_thread.context->version < 31) return {};
    const auto get = [&](GLenum name) { return queried(KACHEL_REAL(glGetTexLevelParameteriv), target, 0, name); };
    return stored({get(GL_TEXTURE_WIDTH), get(GL_TEXTURE_HEIGHT), get(GL_TEXTURE_INTERNAL_FORMAT)}, storage);
}

Bytes imported_renderbuffer(GLenum target, std::string& storage) {
    const auto get = [&](GLenum name) { return queried(KACHEL_REAL(glGetRenderbufferParameteriv), target, name); };
    return stored({get(GL_RENDERBUFFER_WIDTH), get(GL_RENDERBUFFER_HEIGHT), get(GL_RENDERBUFFER_INTERNAL_FORMAT)},
                  storage);
}

}  // namespace

Bytes payload_of(const Invocation& call, uint16_t error, std::string& storage) {
    const Call core = core_of(call.call);
    if (core == Call::glInvalidateFramebuffer || core == Call::glInvalidateSubFramebuffer ||
        core == Call::glDiscardFramebufferEXT) {
        // A call that fails for another reason than its enums has not shown that they can be read.
        const bool is_readable = error == GL_NO_ERROR || call.i32(1) <= 64;
        return is_readable ? values(call, 2, call.i32(1)) : Bytes();
    }
    if (error != GL_NO_ERROR) return {};

    switch (core) {
        case Call::glGenBuffers:
        case Call::glGenFencesNV:
        case Call::glGenFramebuffers:
        case Call::glGenPerfMonitorsAMD:
        case Call::glGenProgramPipelines:
        case Call::glGenQueries:
        case Call::glGenRenderbuffers:
        case Call::glGenSamplers:
        case Call::glGenSemaphoresEXT:
        case Call::glGenTextures:
        case Call::glGenTransformFeedbacks:
        case Call::glGenVertexArrays:
        case Call::glDeleteBuffers:
        case Call::glDeleteFencesNV:
        case Call::glDeleteFramebuffers:
        case Call::glDeleteMemoryObjectsEXT:
        case Call::glDeletePerfMonitorsAMD:
        case Call::glDeleteProgramPipelines:
        case Call::glDeleteQueries:
        case Call::glDeleteRenderbuffers:
        case Call::glDeleteSamplers:
        case Call::glDeleteSemaphoresEXT:
        case Call::glDeleteTextures:
        case Call::glDeleteTransformFeedbacks:
        case Call::glDeleteVertexArrays:
        case Call::glDrawBuffers: return values(call, 1, call.i32(0));

        case Call::glUniform1iv: return values(call, 2, call.i32(1));
        case Call::glProgramUniform1iv: return values(call, 3, call.i32(2));
        case Call::glClearBufferfv:
        case Call::glClearBufferiv:
        case Call::glClearBufferuiv: return values(call, 2, call.u32(0) == GL_COLOR ? 4 : 1);

        case Call::glTexParameterfv:
        case Call::glTexParameteriv:
        case Call::glTexParameterIiv:
        case Call::glTexParameterIuiv:
        case Call::glSamplerParameterfv:
        case Call::glSamplerParameteriv:
        case Call::glSamplerParameterIiv:
        case Call::glSamplerParameterIuiv:
        case Call::glGetQueryObjectuiv:
        case Call::glGetQueryObjectivEXT:
        case Call::glGetQueryObjecti64vEXT:
        case Call::glGetQueryObjectui64vEXT: return values(call, 2, 1);
        case Call::glGetSynciv: return values(call, 4, call.i32(2) > 0);
        case Call::eglQuerySurface: return values(call, 3, call.result() != EGL_FALSE);

        case Call::glObjectLabel:
        case Call::glPushDebugGroup: return text(call.pointer<char>(3), call.i32(2));
        case Call::glObjectPtrLabel: return text(call.pointer<char>(2), call.i32(1));
        case Call::glDebugMessageInsert: return text(call.pointer<char>(5), call.i32(4));
        case Call::glLabelObjectEXT: return marker(call.pointer<char>(3), call.i32(2));
        case Call::glInsertEventMarkerEXT:
        case Call::glPushGroupMarkerEXT: return marker(call.pointer<char>(1), call.i32(0));

        case Call::glShaderSource: return joined(call, call.pointer<GLint>(3), storage);
        case Call::glCreateShaderProgramv: return joined(call, nullptr, storage);

        case Call::glBufferData:
        case Call::glBufferStorageEXT: return buffer_data(call, 1);
        case Call::glBufferSubData: return buffer_data(call, 2);

        case Call::glEGLImageTargetTexture2DOES:
        case Call::glEGLImageTargetTexStorageEXT: return imported_texture(call.u32(0), storage);
        case Call::glEGLImageTargetRenderbufferStorageOES: return imported_renderbuffer(call.u32(0), storage);

        case Call::glMultiDrawArraysEXT: return values(call, 2, call.i32(3));
        case Call::glMultiDrawElementsEXT:
        case Call::glMultiDrawElementsBaseVertexEXT: return values(call, 1, call.i32(4));

        case Call::eglSetDamageRegionKHR:
        case Call::eglSwapBuffersWithDamageEXT:
        case Call::eglSwapBuffersWithDamageKHR: return values(call, 2, call.result() ? 4 * int64_t(call.i32(3)) : 0);
        default: return {};
    }
}

}  // namespace kachel::doctor::layer
