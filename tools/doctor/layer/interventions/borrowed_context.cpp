#include "layer/interventions/borrowed_context.h"

#include "layer/contexts.h"
#include "layer/queries.h"
#include "layer/thread.h"

namespace kachel::doctor::layer {

GLint integer(GLenum name) {
    return queried(KACHEL_REAL(glGetIntegerv), name);
}

GLuint framebuffer_bound_to(GLenum target) {
    return integer(target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING);
}

BorrowedContext::BorrowedContext() {
    if (!this_thread.context) return;
    version_ = this_thread.context->version;
    extensions_ = gl_string(GL_EXTENSIONS);
    if (version_ >= 32 || has_extension("GL_KHR_debug")) disable(GL_DEBUG_OUTPUT);
    is_usable_ = !has_extension("GL_EXT_shader_pixel_local_storage") ||
                 !KACHEL_REAL(glIsEnabled)(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT);
}

BorrowedContext::~BorrowedContext() {
    for (; !undos_.empty(); undos_.pop_back()) undos_.back()();
    if (version_ != 0) had_no_errors();
}

bool BorrowedContext::has_extension(std::string_view name) const {
    for (size_t at = extensions_.find(name); at != std::string_view::npos; at = extensions_.find(name, at + 1)) {
        const size_t end = at + name.size();
        if (end == extensions_.size() || extensions_[end] == ' ') return true;
    }
    return false;
}

bool BorrowedContext::had_no_errors() const {
    // A driver may keep a flag for each kind of error, and a lost context may never stop reporting it.
    constexpr int kKindsOfError = 8;
    int errors = 0;
    while (errors < kKindsOfError && KACHEL_REAL(glGetError)() != GL_NO_ERROR) ++errors;
    return errors == 0;
}

void BorrowedContext::disable(GLenum capability) {
    if (!KACHEL_REAL(glIsEnabled)(capability)) return;
    KACHEL_MAKE(*this, glDisable, capability);
    on_return([this, capability] { KACHEL_MAKE(*this, glEnable, capability); });
}

void BorrowedContext::bind_framebuffer(GLenum target, GLuint name) {
    if (version_ < 30) target = GL_FRAMEBUFFER;
    const GLuint before = framebuffer_bound_to(target);
    if (name == before) return;
    KACHEL_REAL(glBindFramebuffer)(target, name);
    on_return([target, before] { KACHEL_REAL(glBindFramebuffer)(target, before); });
}

}  // namespace kachel::doctor::layer
